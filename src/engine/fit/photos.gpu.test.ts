import { expect, test } from 'vitest';
import { distort } from '../../geometry/cameras/distortion.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { rayThrough } from '../../geometry/cameras/camera.ts';
import { readCapture } from '../../formats/capture/read.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { loadPhoto } from './photos.ts';
import { testShots } from './test-capture.ts';
import { NO_LIMITS, photoOf } from './test-photos.ts';

const gpu = await testGpu();
const [{ camera }] = testShots(1, 1);

async function load(photo, limits = NO_LIMITS) {
  const loaded = await loadPhoto(gpu, new HandleGroup(), photo, limits);
  const pixels = new Uint8Array(await gpu.submit('read', (recorder) => recorder.readTexture(loaded.photo)));
  return { ...loaded, pixels };
}

/** A JPEG of 32 x 16, white in its left half, whose Exif segment holds nothing but an orientation. */
async function turnedPhoto(orientation, size) {
  const pixels = new Uint8Array(4 * 32 * 16).map((_, i) => (i % 4 === 3 || (i >> 2) % 32 < 16 ? 255 : 0));
  const photo = await photoOf(camera, { width: 32, height: 16, pixels }, 'image/jpeg');
  const tiff = [77, 77, 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0];
  const segment = [Uint8Array.of(0xff, 0xe1, 0, 8 + tiff.length), 'Exif\0\0', Uint8Array.from(tiff)];
  const blob = new Blob([photo.blob.slice(0, 2), ...segment, photo.blob.slice(2)]);
  return { ...photo, blob, lens: { ...photo.lens, size } };
}

/** Of the top left, top right, bottom left and bottom right. */
const whiteCorners = ({ pixels, camera: { width, height } }) =>
  [0, width - 1, width * (height - 1), width * height - 1].map((at) => pixels[4 * at] > 128);

test.each([3, 6, 8])('a JPEG of Exif orientation %i is used as it is stored', async (orientation) => {
  const loaded = await load(await turnedPhoto(orientation, { width: 32, height: 16 }));
  expect(loaded.camera).toMatchObject({ width: 32, height: 16 });
  expect(whiteCorners(loaded)).toEqual([true, false, true, false]);
});

test('it is turned if only that gives it its camera’s shape, and refused if nothing does', async () => {
  const loaded = await load(await turnedPhoto(6, { width: 160, height: 320 }));
  expect(loaded.camera).toMatchObject({ width: 16, height: 32 });
  expect(whiteCorners(loaded)).toEqual([true, true, false, false]);
  await expect(load(await turnedPhoto(6, { width: 32, height: 32 }))).rejects.toThrow('the photo is 32 x 16 pixels');
});

test.each([64, 16])('a transparent photo is premultiplied once, at %i pixels', async (maxSide) => {
  const pixels = new Uint8Array(4 * 64 * 64).map((_, i) => [255, 128, 0, 128][i % 4]);
  const loaded = await load(await photoOf(camera, { width: 64, height: 64, pixels }), { ...NO_LIMITS, maxSide });
  expect(loaded.hasAlpha).toBe(true);
  expect([...loaded.pixels.subarray(0, 4)]).toEqual([128, 64, 0, 128]);
});

test('a distorted photo is resampled to a pinhole that it fills', async () => {
  const [side, focal, distortion] = [48, 40, { radial: [-0.25, 0.05], tangential: [0.01, -0.02] }];
  const pixels = new Uint8Array(4 * side * side).map(
    (_, i) => [5 * ((i >> 2) % side), 5 * Math.floor(i / 4 / side), 0, 255][i % 4],
  );
  const photo = await photoOf({ ...camera, fx: focal }, { width: side, height: side, pixels });
  const loaded = await load({ ...photo, lens: { ...photo.lens, distortion } });
  const wanted = loaded.pixels.map((_, i) => {
    const tangent = [(i >> 2) % side, Math.floor(i / 4 / side)].map((at) => (at + 0.5 - side / 2) / loaded.camera.fx);
    const inPhoto = distort(distortion, [tangent[0], tangent[1]]).map((value) => focal * value + side / 2 - 0.5);
    return Math.round(Math.max(0, 5 * (inPhoto[i % 4] ?? 0)));
  });
  expect(psnr(loaded.pixels, wanted)).toBeGreaterThan(50);
  expect(loaded.camera.fx).toBeLessThan(focal);
});

test('each face of a panorama shows what lies in its direction', async () => {
  const colorOf = (direction) => [...vec3.normalize(direction).map((value) => 128 + 100 * value), 255];
  const pixels = Array.from({ length: 64 * 32 }, (_, i) => {
    const [turn, rise] = [(Math.PI * ((i % 64) - 31.5)) / 32, (Math.PI * (15.5 - (i >> 6))) / 32];
    return colorOf([Math.cos(rise) * Math.sin(turn), -Math.sin(rise), Math.cos(rise) * Math.cos(turn)]);
  });
  const { blob } = await photoOf(camera, { width: 64, height: 32, pixels: pixels.flat() });
  const { photos } = await readCapture([
    { path: 'a.png', blob },
    { path: 'cameras.txt', blob: new Blob(['1 EQUIRECTANGULAR 64 32 64 32']) },
    { path: 'images.txt', blob: new Blob(['1 1 0 0 0 0 0 0 1 a.png']) },
  ]);
  expect(photos).toHaveLength(6);
  for (const photo of photos) {
    const face = await load(photo);
    const expected = Array.from({ length: 16 * 16 }, (_, i) =>
      colorOf(rayThrough(face.camera, (i % 16) + 0.5, (i >> 4) + 0.5).direction),
    );
    expect(Math.max(...expected.flat().map((value, i) => Math.abs(value - face.pixels[i])))).toBeLessThan(3);
  }
});
