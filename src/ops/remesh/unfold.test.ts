import { expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { cleanMesh } from './clean.ts';
import { box, meshOf, moved, patch } from './test-shapes.ts';
import { unfold } from './unfold.ts';

/** A roof with its ridge along x, on which one vertex has passed the next. */
const roof = patch(6, 6, (u, v) => [6 * u, 6 * v - 3, -Math.abs(6 * v - 3)]);
const overtaken = moved(roof, ([x, y, z]) => [x === 2 && y === 0 ? 3.3 : x, y, z]);

function facingDown({ positions, indices }) {
  return Array.from({ length: indices.length / 3 }, (_, face) => {
    const [a, b, c] = [0, 1, 2].map((corner) => vec3.at(positions, indices[3 * face + corner]));
    return vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))[2];
  }).filter((z) => z < 0).length;
}

test('slides a fold open along its crease, without leaving the surface', () => {
  const { mesh } = cleanMesh(meshOf(overtaken));
  const unfolded = unfold(mesh);
  expect([facingDown(mesh), facingDown(unfolded)]).toEqual([2, 0]);
  for (let vertex = 0; vertex < unfolded.positions.length / 3; vertex++) {
    const [, y, z] = vec3.at(unfolded.positions, vertex);
    expect(Math.abs(z + Math.abs(y))).toBeLessThan(0.1);
  }
});

test('leaves a mesh without folds as it is', () => {
  const { mesh } = cleanMesh(meshOf(box()));
  expect(unfold(mesh)).toBe(mesh);
});
