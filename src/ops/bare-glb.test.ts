import { expect, test } from 'vitest';
import { openAsset } from './open.ts';
import { modelOfGlb, writeGlb } from '../formats/gltf/write-bare.ts';

const triangle = { positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 2, 3), indices: Uint32Array.of(0, 1, 2) };
const colors = Uint8Array.of(0, 1, 2, 255, 77, 128, 200, 255, 253, 254, 255, 255);

test.each([
  ['plain', triangle, [0, 0, 0]],
  ['coloured and far out', { ...triangle, colors }, [500_000, 0, -7]],
] as const)('a mesh that is %s opens as the model that stands for its file', async (_, mesh, origin) => {
  const files = [{ path: 'a.glb', blob: await writeGlb(mesh, origin) }];
  expect(await openAsset({ name: 'a.glb', entry: 'a.glb', files })).toEqual(modelOfGlb(mesh, origin));
});
