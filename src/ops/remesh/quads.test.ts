import { expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { pairTriangles } from '../../geometry/meshes/quad-mesh.ts';
import { exportMesh } from '../export-mesh.ts';
import { openAsset } from '../open.ts';
import { judge, NO_FAULTS } from './test-judge.ts';

// Its quads take both diagonals.
const cube = {
  positions: Float32Array.from({ length: 24 }, (_, i) => (Math.floor(i / 3) >> (i % 3)) & 1),
  indices: Uint32Array.from('021231457476014154267273042462137175', Number),
};

test.each([
  ['obj', 1, /^(f( \d){4}\n){6}$/m],
  ['ply', -1, /element face 6\n/],
] as const)('%s holds quads that face outwards at a scale of %d', async (format, scale, sixQuads) => {
  const transform = mat4.compose([0, 0, 0], [0, 0, 0, 1], [scale, 1, 1]);
  const blob = await exportMesh(cube, format, { quads: true, transform });
  expect(await blob.text()).toMatch(sixQuads);
  const path = `cube.${format}`;
  const { faults, volume } = judge(
    mergeTriangles(await openAsset({ name: path, entry: path, files: [{ path, blob }] })).mesh,
  );
  expect(faults).toEqual(NO_FAULTS);
  expect(volume).toBeCloseTo(1);
});

test('a quad starts on its diagonal, and other triangles are refused', () => {
  expect([...pairTriangles(Uint32Array.of(0, 1, 2, 0, 2, 3, 4, 5, 7, 5, 6, 7))]).toEqual([0, 1, 2, 3, 7, 4, 5, 6]);
  expect(() => pairTriangles(Uint32Array.of(0, 1, 2, 3, 4, 5))).toThrow('do not pair');
  expect(() => pairTriangles(Uint32Array.of(0, 1, 2))).toThrow('do not pair');
});
