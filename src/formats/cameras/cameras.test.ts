import { expect, test } from 'vitest';
import { rayThrough } from '../../geometry/cameras/camera.ts';
import { fileOf } from '../../ops/test-files.ts';
import { readCameras } from './read.ts';

// prettier-ignore
const CAMERA = { id: 0, width: 64, height: 48, fx: 32, fy: 30, position: [1, 2, 3], rotation: [[0, 0, 1], [1, 0, 0], [0, 1, 0]] };
const read = (json) => readCameras(fileOf('out/cameras.json', '\ufeff', JSON.stringify(json)));

test('the rotation is camera to world, by rows', async () => {
  const [camera] = await read([CAMERA]);
  expect(camera).toMatchObject({ width: 64, height: 48, fx: 32, fy: 30, near: 0.2 });
  expect(rayThrough(camera, 48, 24)).toEqual({ origin: [1, 2, 3], direction: [1, 0.5, 0] });
});

test.each([
  [{ frames: [] }, 'it is not a list of cameras (expected array, received object)'],
  [[], 'it lists no cameras'],
  [[CAMERA, { ...CAMERA, fx: undefined }], 'it is not a list of cameras ([1].fx: expected number, received undefined)'],
  [[{ ...CAMERA, rotation: CAMERA.rotation.toReversed() }], 'the "rotation" of camera 0 is not a rotation'],
])('fault %#', async (json, reason) => {
  await expect(read(json)).rejects.toThrow(`cameras.json: ${reason}`);
});
