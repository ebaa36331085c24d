/** A tiny generated capture: a few splats, drawn on the CPU from all round. */
import { lookAt, type Camera } from '../../geometry/cameras/camera.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';

export const TRUE_SPLATS: SplatBlock = randomSplats({ count: 25, seed: 2, scales: [0.12, 0.35] });

export function testShots(count: number, sidePx = 32, block = TRUE_SPLATS): { camera: Camera; image: RasterImage }[] {
  return Array.from({ length: count }, (_, i) => {
    const worldFromView = lookAt([4 * Math.cos(2.4 * i), 2 * Math.sin(i), 4 * Math.sin(2.4 * i)], [0, 0, 0], [0, 1, 0]);
    const camera = { worldFromView, width: sidePx, height: sidePx, fx: 1.4 * sidePx, fy: 1.4 * sidePx, near: 0.2 };
    const { pixels } = drawOnCpu({ objects: [{ block, worldFromModel: IDENTITY }], camera });
    return { camera, image: { width: sidePx, height: sidePx, pixels: new Uint8Array(pixels) } };
  });
}
