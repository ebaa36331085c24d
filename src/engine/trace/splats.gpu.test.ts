import { describe, expect, test } from 'vitest';
import { rayThrough, resized, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { strengthAt } from '../../geometry/splats/splat-opacity.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { CAMERA, testFrames } from '../frame/test-frames.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { expectColor, square } from '../raster/test-scene.ts';
import { colorOf } from '../splats/cpu-twin.ts';
import { lambert, lightOf, sheet, testTraces } from './test-traces.ts';

const RAYS_PER_SIDE = 4;

/** Every splat against every ray of a grid in each pixel, sorted by their peaks and blended, in doubles. */
function traceOnCpu(block: SplatBlock, worldFromModel: mat4.Mat4, camera: Camera) {
  const splatFromWorlds = Array.from({ length: block.count }, (_, i) => {
    const q = Array.from(block.rotations.subarray(4 * i, 4 * i + 4));
    const [w, x, y, z] = q.map((value) => value / Math.hypot(...q));
    const [a, b, c] = vec3.at(block.logScales, i).map(Math.exp);
    return mat4.invert(
      mat4.multiply(worldFromModel, mat4.compose(vec3.at(block.positions, i), [x, y, z, w], [a, b, c])),
    );
  });
  const colorAlong = (xPx: number, yPx: number) => {
    const { origin, direction } = rayThrough(camera, xPx, yPx);
    const inModel = vec3.normalize(mat4.transformDirection(mat4.invert(worldFromModel), direction));
    const hits = splatFromWorlds.flatMap((matrix, i) => {
      const [from, along] = [mat4.transformPoint(matrix, origin), mat4.transformDirection(matrix, direction)];
      const t = -vec3.dot(from, along) / vec3.dot(along, along);
      const deviations = vec3.length(vec3.add(from, vec3.scale(along, t)));
      const alpha = Math.min(0.99, strengthAt(block.opacities[i], deviations));
      return t > camera.near && deviations <= 3 && alpha >= 1 / 255
        ? { t, alpha, color: colorOf(block, i, inModel, 3) }
        : [];
    });
    return hits
      .sort((a, b) => b.t - a.t)
      .reduce<vec3.Vec3>(
        (behind, { alpha, color }) => vec3.add(vec3.scale(behind, 1 - alpha), vec3.scale(color, alpha)),
        [0, 0, 0],
      );
  };
  const sums = new Float64Array(4 * camera.width * camera.height);
  for (let y = 0.5 / RAYS_PER_SIDE; y < camera.height; y += 1 / RAYS_PER_SIDE) {
    for (let x = 0.5 / RAYS_PER_SIDE; x < camera.width; x += 1 / RAYS_PER_SIDE) {
      const first = 4 * (Math.floor(y) * camera.width + Math.floor(x));
      colorAlong(x, y).forEach((value, c) => (sums[first + c] += (255 * value) / RAYS_PER_SIDE ** 2));
    }
  }
  return Uint8ClampedArray.from(sums);
}

describe('traced splats', async () => {
  const gpu = await testGpu({ portable: true });
  const { object, trace } = testTraces(gpu);
  const { splatObject } = testFrames(gpu);
  const slow = gpu.adapter.software;

  test('equal a brute-force twin to 35 dB', async ({ annotate }) => {
    const [count, camera, samples] = slow ? [60, resized(CAMERA, 12, 8), 512] : [300, resized(CAMERA, 32, 24), 2048];
    const block = randomSplats({ count, seed: 4, shDegree: 3, scales: [0.04, 0.3] });
    for (let i = 0; i < count; i += 5) block.opacities[i] = 1.5;
    const worldFromModel = mat4.compose([0.1, 0, 0.2], [0, 0.6, 0, 0.8], [1.1, -0.8, 1]);
    const { pixels } = await trace([await splatObject(block, worldFromModel, { hasCores: true })], { camera, samples });
    const quality = psnr(pixels, traceOnCpu(block, worldFromModel, camera));
    await annotate(`${quality.toFixed(1)} dB`);
    expect(quality).toBeGreaterThan(35);
  });

  test('stay, and still cast their shadow, where a plane that spares them cuts a mesh away', async () => {
    const [wall, backdrop] = [
      await object([{ ...square(1.5), material: lambert(1) }]),
      await splatObject(sheet(-1, [0.8, 0.4, 0])),
    ];
    const plane = { point: [0, 0, 0], normal: [1, 0, 0], capped: false, sparesSplats: true } as const;
    const view = { sections: [plane], lights: [lightOf({ direction: [-0.6, 0, -0.8] })], samples: 4 };
    const lit = await trace([wall, backdrop], view);
    expectColor(lit.light({ x: 4, y: 6, width: 2, height: 4 }), [0.8, 0.8, 0.8], 0.03);
    expect(lit.pixel(10, 8)).toEqual([204, 102, 0, 255]);

    // The sun's rays reach this sheet behind the camera only on the side that is cut away.
    const shaded = await trace([wall, backdrop, await splatObject(sheet(9, [0, 0, 0]))], view);
    expectColor(shaded.light({ x: 4, y: 6, width: 2, height: 4 }), [0, 0, 0], 0.03);
  });
});
