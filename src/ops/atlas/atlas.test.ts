import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import { LOOK } from '../../geometry/looks/appearance.ts';
import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { exportMesh } from '../export-mesh.ts';
import { tessellate } from '../samples/surface.ts';
import { bytesOf, open, trianglesOf } from '../test-files.ts';
import { runDressTask, runLayoutTask } from './tasks.ts';
import { nearestInUse, UNUSED } from './texels.ts';

const TURN = 2 * Math.PI;
const SIDE = 256;
const around = (angle, radius, height) => [radius * Math.cos(angle), radius * Math.sin(angle), height];
const SHAPES = {
  torus: tessellate((u, v) => around(TURN * u, 1 + 0.4 * Math.cos(TURN * v), 0.4 * Math.sin(TURN * v)), 48, 24),
  'a ramp that winds over itself': tessellate((u, v) => around(3 * TURN * u, 2 - v, 0.6 * u), 150, 6),
};

const layOut = async (mesh) => runLayoutTask({ glb: await exportMesh(mesh, 'glb'), textureSide: SIDE }, () => {});

test.each(Object.keys(SHAPES))('%s: every triangle finds its own place in the texture', async (name) => {
  const { bare, probes, spacing } = await layOut(SHAPES[name]);
  const { positions, indices, uvs } = bare.mesh;
  expect(uvs.every((value) => value >= 0 && value <= 1)).toBe(true);
  const nearest = nearestInUse(bare.triangleOfTexel, SIDE);
  expect(nearest.includes(UNUSED)).toBe(false);
  expect(probes.points.length / 6).toBeGreaterThan(0.35 * SIDE ** 2);
  for (let first = 0; first < indices.length; first += 3) {
    const middle = (values, width, axis) =>
      [0, 1, 2].reduce((sum, i) => sum + values[width * indices[first + i] + axis], 0) / 3;
    const texel = Math.floor(SIDE * middle(uvs, 2, 0)) + SIDE * Math.floor(SIDE * middle(uvs, 2, 1));
    const centre = [0, 1, 2].map((axis) => middle(positions, 3, axis));
    expect(vec3.distance(vec3.at(probes.points, 2 * nearest[texel]), centre)).toBeLessThan(2 * spacing);
  }
});

test('a baked mesh is a valid GLB of the same triangles, with the maps that vary', async () => {
  const { bare, probes } = await layOut(SHAPES.torus);
  const looks = new Uint32Array((LOOK.words * probes.points.length) / 6).map((_, at) =>
    at % LOOK.words === LOOK.glow ? 0xff000000 : 0xff0000ff | ((at % 251) << 8),
  );
  const file = { path: 'a.glb', blob: await runDressTask({ bare, looks, sources: [DEFAULT_MATERIAL] }) };
  expect((await validateBytes(await bytesOf(file))).issues.numErrors).toBe(0);
  const model = await open(file);
  expect(Object.keys(model.materials[0]).filter((key) => key.endsWith('Texture') && model.materials[0][key])).toEqual([
    'baseColorTexture',
    'metallicRoughnessTexture',
    'normalTexture',
  ]);
  expect(trianglesOf(model)).toEqual(
    trianglesOf(await open({ path: 'b.glb', blob: await exportMesh(SHAPES.torus, 'glb') })),
  );
});
