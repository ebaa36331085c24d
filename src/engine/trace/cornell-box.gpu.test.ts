import { describe, expect, test } from 'vitest';
import { readNpy } from '../../formats/npy/npy.ts';
import { focalLengthPx, lookAt } from '../../geometry/cameras/camera.ts';
import { drawInParts } from '../frame/draw-in-parts.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { lightOfByte } from '../raster/test-scene.ts';
import box from './fixtures/cornell-box.json';
import cyclesUrl from './fixtures/cornell-box.npy?url';
import { lambert, testTraces } from './test-traces.ts';
import { TracePainter } from './trace-painter.ts';

const CYCLES_PX = 48;

const cameraOf = (side: number) => {
  const focal = focalLengthPx(side, (box.camera.fieldOfViewDegrees * Math.PI) / 180);
  const [x, y, z] = box.camera.position;
  const worldFromView = lookAt([x, y, z], [x, y, 0], [0, 1, 0]);
  return { worldFromView, width: side, height: side, fx: focal, fy: focal, near: 0.1 };
};

const SHAPES = box.surfaces.map(({ color: [r, g, b], emission: [x, y, z], quads }) => ({
  kind: 'triangles' as const,
  positions: new Float32Array(quads.flat()),
  indices: new Uint32Array(quads.flatMap((_, i) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * i + corner))),
  material: { ...lambert(r, g, b), emissive: [x, y, z] as const },
}));

/** The sum of the differences from Cycles' picture over the sum of that picture, in linear light up to white. */
async function errorOf(pixels: Uint8Array, side: number) {
  const { data } = await readNpy({ path: 'cornell-box.npy', blob: await (await fetch(cyclesUrl)).blob() });
  const shrink = CYCLES_PX / side;
  const expected = new Float64Array(3 * side * side);
  data.forEach((value, i) => {
    const [x, y] = [Math.floor(i / 3) % CYCLES_PX, Math.floor(i / 3 / CYCLES_PX)].map((px) => Math.floor(px / shrink));
    expected[3 * (y * side + x) + (i % 3)] += value / shrink ** 2;
  });
  const clipped = expected.map((value) => Math.min(1, value));
  const wrong = clipped.reduce(
    (sum, value, i) => sum + Math.abs(lightOfByte(pixels[i + Math.floor(i / 3)]) - value),
    0,
  );
  return wrong / clipped.reduce((sum, value) => sum + value);
}

describe('the Cornell box', async () => {
  const gpu = await testGpu({ portable: true });
  const { object, trace, tracer, requestOf } = testTraces(gpu);
  const { bounces } = box;

  test('is within 3% of Cycles', async ({ annotate }) => {
    const [side, samples] = gpu.adapter.software ? [8, 1024] : [CYCLES_PX, 4096];
    const { pixels } = await trace([await object(SHAPES)], { camera: cameraOf(side), samples, bounces });
    const error = await errorOf(pixels, side);
    await annotate(`mean error ${(100 * error).toFixed(2)}%`);
    expect(error).toBeLessThan(0.03);
  });

  test('the denoiser removes most of the error', async () => {
    const [objects, camera] = [[await object(SHAPES)], cameraOf(CYCLES_PX)];
    const options = { camera, samples: 2, bounces, denoise: true };
    const { pixels } = await trace(objects, options);
    const noisy = await trace(objects, { ...options, denoise: false });
    expect(await errorOf(pixels, CYCLES_PX)).toBeLessThan(0.6 * (await errorOf(noisy.pixels, CYCLES_PX)));
  });

  test('a part has the very pixels of the whole', async () => {
    const camera = { ...cameraOf(CYCLES_PX), width: 12, height: 70 };
    const request = requestOf([await object(SHAPES)], { camera, samples: 2, bounces: 1, denoise: true });
    const painter = new TracePainter(gpu, request);
    const paint = async (first: number, end: number) =>
      (await drawInParts(painter, camera, { first, end }).next()).value.values;
    const whole = await paint(0, 5);
    expect(new Set(whole).size).toBeGreaterThan(50);
    expect([...(await paint(0, 1)), ...(await paint(1, 3)), ...(await paint(3, 5))]).toEqual([...whole]);
    painter.release();
  });

  test('samples taken one at a time give the very pixels of those taken together', async () => {
    const [objects, samples] = [[await object(SHAPES)], 15];
    const options = { camera: { ...cameraOf(20), height: 12 }, samples, bounces };
    const together = await trace(objects, options);
    tracer.release();
    await tracer.prepare(requestOf(objects, options));
    while (tracer.samples < samples) await tracer.advance(Math.floor(tracer.samples) + 1);
    expect(new Set(together.pixels).size).toBeGreaterThan(50);
    expect((await trace(objects, options)).pixels).toEqual(together.pixels);
  });

  test('samples outlast a change of exposure, but not one of the scene, and nothing stays allocated', async () => {
    const [room, camera] = [await object(SHAPES), cameraOf(8)];
    const samplesAfter = async (...change: Parameters<typeof requestOf>) => {
      await trace([room], { camera, samples: 2 });
      await tracer.prepare(requestOf(...change));
      return tracer.samples;
    };
    expect(await samplesAfter([{ ...room }], { camera, exposure: 1, toneMap: 'filmic', background: [1, 0, 0] })).toBe(
      2,
    );
    expect(await samplesAfter([room], { camera: { ...camera, fx: 9 } })).toBe(0);
    expect(await samplesAfter([{ ...room, material: { roughness: 0.1 } }], { camera })).toBe(0);
    tracer.release();
    expect(gpu.memory.report().owners.filter(({ owner }) => owner === 'tracer' || owner === 'bvh')).toEqual([]);
  });
});
