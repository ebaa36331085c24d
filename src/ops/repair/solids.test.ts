import { expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { crossingPairs } from '../remesh/test-crossings.ts';
import { judge, NO_FAULTS } from '../remesh/test-judge.ts';
import { box, moved, torus, turning } from '../remesh/test-shapes.ts';
import { restingFace } from './resting-face.ts';
import { combineModels, cutModel, shapedModel } from './solids.ts';
import { runShapeTask } from './tasks.ts';
import { bodiesOf, modelOf } from './test-damage.ts';

const named = (triangles, name = 'a.stl', more?) => ({ name, model: modelOf(triangles, more) });

/** By code that shares nothing with manifold-3d or with the mending around it. */
function judged(shaped, work?) {
  const [mesh, ...others] = bodiesOf(shapedModel(shaped, work));
  const verdict = judge(mesh);
  expect([verdict.faults, crossingPairs(mesh), others]).toEqual([NO_FAULTS, [], []]);
  expect(shaped.volume).toBeCloseTo(verdict.volume, 6);
  return verdict;
}

test('a torus is cut into closed halves, also through its vertices', async () => {
  const whole = judge(bodiesOf(modelOf(torus()))[0]).volume;
  const rings = (await cutModel(named(torus()), { normal: [0, 0, 1], offset: 0 })).map((half) => judged(half));
  const slanted = (await cutModel(named(torus()), { normal: vec3.normalize([1, 0.2, 0.1]), offset: 0.3 })).map((half) =>
    judged(half),
  );
  expect([...rings, ...slanted].map(({ genus }) => genus)).toEqual([1, 1, 0, 0]);
  expect(rings[0].volume).toBeCloseTo(whole / 2, 5);
  expect(slanted[0].volume + slanted[1].volume).toBeCloseTo(whole, 5);
  expect(slanted[0].volume).toBeGreaterThan(slanted[1].volume);
  await expect(cutModel(named(torus()), { normal: [0, 0, 1], offset: 1 })).rejects.toThrow('does not pass through');
});

test('a cut keeps texture coordinates, and gives its cap one colour', async () => {
  const uvs = [
    Float32Array.from(
      box()
        .flat()
        .flatMap(([x, y, z]) => [x + y, z]),
    ),
  ];
  const [half] = await cutModel(named(box(), 'a.glb', { uvs }), { normal: [0, 0, 1], offset: 0.25 });
  const model = shapedModel(half);
  const {
    positions,
    indices,
    uvs: [own],
  } = model.primitives[model.placements[0].primitive];
  const onCap = new Set<string>();
  for (let face = 0; 3 * face < indices.length; face++) {
    const corners = vec3
      .at(indices, face)
      .map((vertex) => [...vec3.at(positions, vertex), own[2 * vertex], own[2 * vertex + 1]]);
    for (const [x, y, z, u, v] of corners) {
      if (corners.every((corner) => corner[2] === 0.25)) onCap.add(String([u, v]));
      else expect(Math.hypot(u - x - y, v - z)).toBeLessThan(1e-6);
    }
  }
  expect(onCap.size).toBe(1);
});

test.each([
  ['unite', 1.75],
  ['subtract', 0.75],
  ['intersect', 0.25],
] as const)('to %s boxes with flush sides gives a volume of %d', async (operation, volume) => {
  const other = box([0.5, 0.5, 0], [1.5, 1.5, 1]).map((triangle) => triangle.toReversed());
  const verdict = judged(await combineModels(operation, [named(box()), named(other)]), operation);
  expect([verdict.parts.length, verdict.genus]).toEqual([1, 0]);
  expect(verdict.volume).toBeCloseTo(volume, 6);
});

test('a cutter whose own shells overlap cuts once', async () => {
  const cross = [...box([0.2, 0.4, -1], [0.8, 0.6, 2]), ...box([0.4, 0.2, -2], [0.6, 0.8, 3])];
  const { volume, genus } = judged(await combineModels('subtract', [named(box()), named(cross)]));
  expect(volume).toBeCloseTo(0.8, 5);
  expect(genus).toBe(1);
});

test('an open input is named, and an empty result refused', async () => {
  const open = named(box().slice(1), 'open.stl');
  await expect(runShapeTask({ inputs: [named(box()), open], work: 'unite' })).rejects.toThrow(
    /^open.stl: it is open.*repair it first/,
  );
  const apart = named(box([2, 0, 0], [3, 1, 1]));
  await expect(runShapeTask({ inputs: [named(box()), apart], work: 'intersect' })).rejects.toThrow(
    'a.stl: the solids do not overlap',
  );
});

test('a face to rest on looks outwards, however it is wound', () => {
  const turn = turning(5);
  for (const triangles of [box(), box().map((triangle) => triangle.toReversed())]) {
    const normal = restingFace({ model: modelOf(moved(triangles, turn)), point: turn([0.3, 1, 0.4]) });
    expect(vec3.distance(normal, turn([0, 1, 0]))).toBeLessThan(1e-6);
  }
});
