import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import type { Recorder } from '../engine/gpu/recorder.ts';
import { pictureRangeDb } from '../engine/spectrum/color-map.ts';
import { uploadPicture } from '../engine/spectrum/picture-texture.ts';
import { prepareSpectrumPainter } from '../engine/spectrum/spectrum-painter.ts';
import { Spectrum } from '../engine/spectrum/spectrum.ts';
import type { Size } from '../geometry/pictures/raster-image.ts';
import type { RadialPower } from '../geometry/pictures/spectrum-settings.ts';
import { timeRuns } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const PERIOD_PX = 8;
/** The tab's picture, on a screen of twice the usual density. */
const PICTURE_SIDE_PX = 448;

/** All that the open tab adds to a frame: the transform, the radial power and its readback, and the picture. */
async function measureLive(gpu: Gpu, size: Size): Promise<Measurement> {
  const held = new HandleGroup();
  try {
    const pixels = new Uint8Array(4 * size.width * size.height).map(
      (_, at) => 128 + 100 * Math.cos((2 * Math.PI * ((at >> 2) % size.width)) / PERIOD_PX),
    );
    const frame = held.add(uploadPicture(gpu, { ...size, pixels }));
    const spectrum = held.add(await Spectrum.prepare(gpu, size));
    const paint = await prepareSpectrumPainter(gpu, 'rgba8unorm');
    const picture = held.add(
      gpu.memory.createTexture({
        label: 'spectrum picture',
        owner: 'bench',
        width: PICTURE_SIDE_PX,
        height: PICTURE_SIDE_PX,
        format: 'rgba8unorm',
        usage: GPUTextureUsage.RENDER_ATTACHMENT,
      }),
    );
    const plane = { ...size, bins: spectrum.bins, rangeDb: pictureRangeDb(size) };
    const readings: Promise<RadialPower>[] = [];
    const run = (recorder: Recorder): void => {
      spectrum.transform(recorder, frame, 'hann');
      readings.push(spectrum.readRadialPower(recorder));
      paint(recorder, plane, { view: 'modulus', colors: 'ember', zoom: { fx: 0, fy: 0, factor: 1 } }, picture.raw);
    };

    const timing = await timeRuns(gpu, run);
    const { frequencies, power } = (await Promise.all(readings)).at(-1)!;
    // The first rings hold the mean.
    const peak = frequencies[power.indexOf(Math.max(...power.slice(3)))];
    if (!(Math.abs(peak - 1 / PERIOD_PX) <= frequencies[1])) throw new Error(`the grating's peak is at ${peak}`);
    return { ...timing, check: `a grating of ${PERIOD_PX} px peaks at ${(1 / peak).toFixed(2)} px` };
  } finally {
    held.release();
  }
}

/** The second has prime sides, the worst that a viewport of about that size can have. */
export const SPECTRUM_WORKLOADS: readonly Workload[] = [
  { width: 1920, height: 1080 },
  { width: 1913, height: 1069 },
].map((size) => ({ name: `spectrum/live-${size.width}x${size.height}`, run: (gpu: Gpu) => measureLive(gpu, size) }));
