import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { RadialPower } from '../../geometry/pictures/spectrum-settings.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { uploadPicture } from './picture-texture.ts';
import { OWNER, Spectrum } from './spectrum.ts';

const WORKGROUP_SIDE = 8;
const LANCZOS_LOBES = 3;

export type FrameComparison = Readonly<Record<'frame' | 'reference' | 'difference', RadialPower>>;

/** The weights of the fine pixels along one side of a coarse one and its neighbours. They add up to 1. */
function lanczosTaps(factor: number): Float32Array<ArrayBuffer> {
  const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
  const taps = new Float32Array((2 * LANCZOS_LOBES + 1) * factor).map((_, tap) => {
    const distance = (tap + 0.5) / factor - LANCZOS_LOBES - 0.5;
    return Math.abs(distance) < LANCZOS_LOBES ? sinc(distance) * sinc(distance / LANCZOS_LOBES) : 0;
  });
  const sum = taps.reduce((total, tap) => total + tap, 0);
  return taps.map((tap) => tap / sum);
}

/** The radial power of a frame, of the same view drawn a whole number of times larger and reduced, and of their difference. */
export async function compareWithSupersampled(
  gpu: Gpu,
  frame: RasterImage,
  fine: RasterImage,
): Promise<FrameComparison> {
  const { width, height } = frame;
  const held = new HandleGroup();
  try {
    const reduce = await gpu.kernels.compute({ name: 'spectrum/supersampled' });
    const spectrum = held.add(await Spectrum.prepare(gpu, { width, height }));
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
    const [reference, difference] = ['supersampled frame', 'frame difference'].map((label) =>
      held.add(gpu.memory.createTexture({ label, owner: OWNER, width, height, format: 'rgba32float', usage })),
    );
    const bindings = {
      frame: held.add(uploadPicture(gpu, frame)),
      fine: held.add(uploadPicture(gpu, fine)),
      taps: held.add(gpu.memory.upload({ label: 'Lanczos taps', owner: OWNER }, lanczosTaps(fine.width / width))),
      reference,
      difference,
    };
    const powers = await gpu.submit('aliasing', (recorder) => {
      recorder.dispatch(reduce, bindings, [Math.ceil(width / WORKGROUP_SIDE), Math.ceil(height / WORKGROUP_SIDE)]);
      return Promise.all(
        [bindings.frame, reference, difference].map((picture) => {
          spectrum.transform(recorder, picture, 'hann');
          return spectrum.readRadialPower(recorder);
        }),
      );
    });
    return { frame: powers[0], reference: powers[1], difference: powers[2] };
  } finally {
    held.release();
  }
}
