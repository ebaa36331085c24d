import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { cutRanges, evenCosts, tileCosts } from '../splats/parts.ts';
import { drawInParts, RasterPainter, requestWithin } from './draw-in-parts.ts';
import { FrameRenderer } from './frame-renderer.ts';
import { DEFAULT_FRAME_SETTINGS } from './request.ts';
import { CAMERA, testFrames } from './test-frames.ts';

describe('drawing in parts', async () => {
  const gpu = await testGpu({ portable: true });
  const { splatObject, wall, draw } = testFrames(gpu);
  const cloud = await splatObject(randomSplats({ count: 200, seed: 1, shDegree: 1 }));
  const tilt = mat4.compose([0, 0, 0], quat.fromAxisAngle([0, 0.1, 1], 1), [1, 1, 1]);
  const objects = [cloud, { ...(await wall(2.6, 55)), worldFromModel: mat4.multiply(CAMERA.worldFromView, tilt) }];

  /** Adds the ranges' bands together, so a tile that two of them drew, or none, would show. */
  async function added(camera, ranges) {
    const pixels = new Uint16Array(4 * camera.width * camera.height);
    const tileCounts = new Int32Array(3 * evenCosts(camera).length);
    for (const range of ranges) {
      const settings = { ...DEFAULT_FRAME_SETTINGS, tileCounts: true };
      const painter = new RasterPainter(gpu, { objects, camera, settings });
      for await (const { rect, values } of drawInParts(painter, camera, range)) {
        values.forEach((value, i) => (pixels[4 * camera.width * rect.y + i] += value));
      }
      painter.tileCounts.forEach((count, i) => (tileCounts[i] += count));
      painter.release();
    }
    return { pixels, tileCounts };
  }
  const differences = (a, b) => a.filter((value, i) => value !== b[i]).length;

  test('parts cut by cost add up to the frame, byte for byte, with its tile counts', async () => {
    const { pixels, renderer } = await draw(objects, { tileCounts: true, renderer: new FrameRenderer(gpu) });
    const tileCounts = await renderer.readTileCounts();
    const parts = await added(CAMERA, cutRanges(tileCosts(tileCounts), 3));
    expect(differences(parts.pixels, pixels)).toBe(0);
    expect(parts.tileCounts).toEqual(tileCounts);
  });

  test.each([
    { width: 4130, height: 18, cx: 4096 },
    { width: 18, height: 4130, cy: 4096 },
  ])('a picture of several windows, %j, has no seam, and its parts equal it', async (size) => {
    const camera = { ...CAMERA, ...size };
    const whole = await added(camera, cutRanges(evenCosts(camera), 1));
    expect(psnr(whole.pixels, (await draw(objects, { camera })).pixels)).toBeGreaterThan(65);
    const ranges = [
      { first: 0, end: 513 },
      { first: 513, end: 518 },
    ];
    expect(differences((await added(camera, ranges)).pixels, whole.pixels)).toBe(0);
  });

  test('a part sorts only the splats that reach it', async () => {
    const request = { objects, camera: CAMERA, settings: DEFAULT_FRAME_SETTINGS };
    const { settings } = requestWithin(request, { first: [0, 0], size: [7, 5] }, [{ first: [0, 0], size: [7, 1] }]);
    const [part, whole] = [await draw(objects, settings), await draw(objects)];
    expect(part.report.visibleSplats).toBeLessThan(0.5 * whole.report.visibleSplats);
  });
});
