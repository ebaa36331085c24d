import { expect, test } from 'vitest';
import { translation } from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { GpuModel } from '../frame/gpu-model.ts';
import { CAMERA, testFrames } from '../frame/test-frames.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { expectColor, modelOf, shape, square, TestStage, unlit } from '../raster/test-scene.ts';

const stage = new TestStage(await testGpu({ portable: true }));

/** The camera shows 8 pixels for a unit at z = 0, with the origin at (16, 16). */
const white = (...points: Vec3[]) => ({ ...shape('points', points), material: { baseColor: [1, 1, 1, 1] as const } });
const painted = (color, ...points: Vec3[]) => ({
  ...white(...points),
  colors: Uint8Array.from(points.flatMap(() => color)),
});
const sheet = (z, side) =>
  Array.from({ length: side ** 2 }, (_, i): Vec3 => [
    ((i % side) - side / 2) / 8,
    (Math.floor(i / side) - side / 2) / 8,
    z,
  ]);

test('the nearest point has the pixel, in any order, and a mesh between two points hides the far one', async () => {
  const [near, far] = [painted([255, 0, 0, 255], [0, 0, 1]), painted([0, 0, 255, 255], [0, 0, -1], [2, 0, -1])];
  for (const clouds of [
    [near, far],
    [far, near],
  ]) {
    const picture = await stage.show(modelOf(clouds));
    expectColor(picture.color(16, 16), [255, 0, 0]);
    expectColor(picture.color(28, 16), [0, 0, 255]);
  }
  const walled = await stage.show(modelOf([near, far, { ...square(), material: unlit(0, 1, 0) }]));
  expectColor(walled.color(16, 16), [255, 0, 0]);
  expectColor(walled.color(28, 16), [0, 255, 0]);
});

test('a sheet of points among splats hides them, and is hidden by them, as a wall is', async () => {
  const { splatObject, wall, draw } = testFrames(stage.gpu);
  const splats = await splatObject(randomSplats({ count: 200, seed: 5 }));
  const grid = Array.from({ length: 120 ** 2 }, (_, i): Vec3 => [
    ((i % 120) - 60) / 40,
    (Math.floor(i / 120) - 60) / 40,
    2.7,
  ]);
  const points = {
    model: await GpuModel.upload(stage.gpu, modelOf([white(...grid)])),
    worldFromModel: CAMERA.worldFromView,
  };
  const { pixels } = await draw([splats, points]);
  const likeness = async (z) => psnr(pixels, (await draw([splats, await wall(z, 400)])).pixels);
  // A point is lifted towards the camera by its radius, which is one pixel here.
  expect(await likeness(2.7 / (1 + 1 / CAMERA.fy))).toBeGreaterThan(50);
  expect(Math.max(await likeness(1), await likeness(9))).toBeLessThan(25);
});

test('points are coloured by their own colours, height, intensity or class', async () => {
  const cloud = {
    ...painted([200, 100, 30, 255], [0, -1.5, 0], [-1.5, 0, 0], [1.5, 0, 0], [0, 0, 0], [0, 1.5, 0]),
    intensities: Uint8Array.of(0, 9, 9, 9, 255),
    classes: Uint8Array.of(2, 9, 9, 9, 6),
  };
  const ends = async (coloring, shown = cloud) => {
    const picture = await stage.show(modelOf([shown]), { points: { coloring, eyeDome: false } });
    return [picture.color(16, 28), picture.color(16, 4)].flat();
  };
  const near = (values) => values.map((value) => expect.closeTo(value, -0.5));
  expect(await ends(undefined)).toEqual(near([200, 100, 30, 200, 100, 30]));
  expect(await ends('height')).toEqual(near([51, 77, 204, 230, 77, 51]));
  expect(await ends('intensity')).toEqual(near([64, 64, 64, 255, 255, 255]));
  expect(await ends('class')).toEqual(near([168, 122, 71, 235, 102, 69]));
  expect(await ends('class', { ...cloud, colors: undefined, classes: undefined })).toEqual(await ends('intensity'));
});

test('eye-dome lighting darkens only what lies just behind an edge', async () => {
  const model = modelOf([white(...sheet(0, 32), ...sheet(1, 6))]);
  const row = async (points) => {
    const picture = await stage.show(model, { points });
    return Array.from({ length: 16 }, (_, x) => picture.color(x + 1, 16)[0]);
  };
  const lit = await row(undefined);
  expect([lit[2], lit[15]]).toEqual([255, 255]);
  expect(Math.min(...lit)).toBeLessThan(180);
  expect(Math.min(...(await row({ eyeDome: false })))).toBe(255);
});

test('each placement is drawn, within its columns, and a see-through point covers its share of a pixel', async () => {
  const twice = { ...white([0, 0, 0]), at: [translation([-1, 0, 0]), translation([1, 0, 0])] };
  const both = await stage.show(modelOf([twice]));
  const left = await stage.show(modelOf([twice]), { columnsPx: [0, 24] });
  expect([both.color(8, 16), both.color(24, 16), left.color(23, 16), left.color(24, 16)].map(([red]) => red)).toEqual([
    255, 255, 255, 0,
  ]);
  const faint = await stage.show(
    modelOf([{ ...shape('points', [[0, 0, 0]]), material: { ...unlit(1, 1, 1, 0.5), alphaMode: 'blend' } }]),
  );
  expectColor(faint.color(16, 16), [128, 128, 128]);
});
