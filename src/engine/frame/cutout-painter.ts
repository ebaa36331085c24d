import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { pixelRectOf } from '../splats/parts.ts';
import type { Region } from '../splats/tiles.ts';
import { RasterPainter, type Band, type Painter } from './draw-in-parts.ts';
import type { FrameRequest } from './request.ts';

/**
 * Rasterises without a background. Everything is blended in display space, so the difference between the picture on
 * white and the one on black is just the share of the background that shows.
 */
export class CutoutPainter implements Painter {
  readonly #request: FrameRequest;
  readonly #onBlack: RasterPainter;
  readonly #onWhite: RasterPainter;

  constructor(gpu: Gpu, request: FrameRequest) {
    const environment = request.settings.environment && { ...request.settings.environment, backdrop: false };
    const finish = { ...request.settings.finish, pool: false };
    const on = (background: Vec3): RasterPainter =>
      new RasterPainter(gpu, { ...request, settings: { ...request.settings, environment, finish, background } });
    this.#request = request;
    this.#onBlack = on([0, 0, 0]);
    this.#onWhite = on([1, 1, 1]);
  }

  get tileCounts(): Int32Array | undefined {
    return this.#onBlack.tileCounts;
  }

  async paint(window: Region, regions: readonly Region[], band: Band, control: WorkControl): Promise<void> {
    const [black, white] = [band.values, new Uint8Array(band.values.length)];
    for (const [painter, values] of [
      [this.#onBlack, black],
      [this.#onWhite, white],
    ] as const) {
      await painter.paint(window, regions, { ...band, values }, control);
      painter.release();
    }
    for (const { x, y, width, height } of regions.map((region) => pixelRectOf(region, this.#request.camera))) {
      for (let row = y - band.rect.y; row < y - band.rect.y + height; row++) {
        for (let at = 4 * (row * band.rect.width + x), end = at + 4 * width; at < end; at += 4) {
          // A channel that white has clipped shows too little of it, so the largest difference is the true one.
          const alpha =
            255 - Math.max(0, white[at] - black[at], white[at + 1] - black[at + 1], white[at + 2] - black[at + 2]);
          for (let c = at; c < at + 3; c++) black[c] = Math.min(255, Math.round((255 * black[c]) / (alpha || 1)));
          black[at + 3] = alpha;
        }
      }
    }
  }

  release(): void {
    this.#onBlack.release();
    this.#onWhite.release();
  }
}
