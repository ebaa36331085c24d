import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { SpectrumFilter } from '../../geometry/pictures/spectrum-settings.ts';
import { Fft } from '../fft/fft.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import { GAIN_CONSTANTS, gainBindings } from './gain.ts';
import { OWNER } from './spectrum.ts';

const WORKGROUP_SIDE = 8;

/**
 * Filters red, green and blue as stored, and keeps alpha. The gain is real and symmetric, so it treats the real and
 * imaginary parts of a picture apart, and one complex transform serves two channels.
 */
export async function filterPicture(gpu: Gpu, picture: TextureHandle, filter: SpectrumFilter): Promise<RasterImage> {
  const { width, height } = picture.raw;
  const held = new HandleGroup();
  const create = (label: string, size: number): BufferHandle =>
    held.add(gpu.memory.createBuffer({ label, owner: OWNER, size }));
  try {
    const [split, attenuate, join] = await Promise.all(
      ['split', 'attenuate', 'join'].map((entry) =>
        gpu.kernels.compute({ name: 'spectrum/apply_filter', entry, constants: GAIN_CONSTANTS }),
      ),
    );
    const fft = held.add(await Fft.prepare(gpu, { lengths: [height, width] }, { owner: OWNER }));
    const [values, bins] = ['filter values', 'filter bins'].map((label) => create(label, 8 * width * height));
    const pixels = create('filtered pixels', 4 * width * height);
    const scratch = fft.scratchSizes.map((size) => create('filter scratch', size));
    const workgroups = [Math.ceil(width / WORKGROUP_SIDE), Math.ceil(height / WORKGROUP_SIDE)] as const;
    for (const pair of [0, 1]) {
      const bindings = { job: { size: [width, height], pair }, picture, values, bins, pixels, ...gainBindings(filter) };
      gpu.submit('filter', (recorder) => {
        recorder.dispatch(split, bindings, workgroups);
        fft.record(recorder, { input: values, output: bins, scratch });
        recorder.dispatch(attenuate, bindings, workgroups);
        fft.record(recorder, { input: bins, output: values, scratch });
        recorder.dispatch(join, bindings, workgroups);
      });
    }
    return { width, height, pixels: new Uint8Array(await gpu.read(pixels, 4 * width * height)) };
  } finally {
    held.release();
  }
}
