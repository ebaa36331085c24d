import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { tileCountOf, type Region } from '../splats/tiles.ts';
import { pictureBytes, type Drawn } from './differentiable.ts';

/** A picture that the splats should give. */
export interface FitView {
  readonly camera: Camera;
  /** Of the camera's size, with alpha premultiplied. */
  readonly photo: TextureHandle;
  /** Behind the splats, and behind the photo. */
  readonly background: Vec3;
}

/** Sums over the values (pixels times channels) of some tiles. */
export interface ErrorSums {
  readonly absolute: number;
  readonly squared: number;
  readonly ssim: number;
  readonly values: number;
}

export interface Comparison {
  /** dL/dcolour, for `blendBackward`. It is right for pixels at least `LOSS_HALO_PX` from any edge that the region cuts. */
  gradient(): BufferHandle;
  sumsOver(own: Region): Promise<ErrorSums>;
}

/** A score clamps the picture as a screen would. Training must not, or what is too bright would get no gradient. */
export type Compare = (
  recorder: Recorder,
  drawn: Drawn,
  view: FitView,
  ssimShare: number,
  isScore: boolean,
) => Comparison;

/** A pixel's gradient depends on the windows that hold it, and they on their pixels. */
export const LOSS_HALO_PX = 10;

export const addSums = (all: readonly ErrorSums[]): ErrorSums =>
  all.reduce((a, b) => ({
    absolute: a.absolute + b.absolute,
    squared: a.squared + b.squared,
    ssim: a.ssim + b.ssim,
    values: a.values + b.values,
  }));

function sumTiles(tileSums: Float32Array, drawn: Region, own: Region): ErrorSums {
  const totals = [0, 0, 0, 0];
  for (let row = 0; row < own.size[1]; row++) {
    const first = (own.first[1] + row - drawn.first[1]) * drawn.size[0] + own.first[0] - drawn.first[0];
    for (let at = 4 * first; at < 4 * (first + own.size[0]); at++) totals[at % 4] += tileSums[at];
  }
  const [absolute, squared, ssim, values] = totals;
  return { absolute, squared, ssim, values };
}

/** L1 and SSIM against a photo, in two fused passes. */
export async function prepareLoss(gpu: Gpu): Promise<Compare> {
  const constants = { THREADS: gpu.adapter.software ? '16u' : '128u' };
  const [compare, spread] = await Promise.all(
    ['compare', 'gradient'].map((entry) => gpu.kernels.compute({ name: 'fit/loss', entry, constants })),
  );
  return (recorder, { region, picture }, { camera, photo, background }, ssimShare, isScore) => {
    recorder.stage('loss');
    const sizePx = [camera.width, camera.height];
    const bindings = {
      loss: { region, sizePx, background, ssimShare, brightest: isScore ? 1 : 1e9 },
      picture,
      photo,
      slopes: recorder.scratch('SSIM slopes', 3 * pictureBytes(region)),
      tileSums: recorder.scratch('tile errors', 16 * tileCountOf(region)),
    };
    recorder.dispatch(compare, bindings, region.size);
    return {
      gradient() {
        const pictureGradient = recorder.scratch('picture gradient', pictureBytes(region));
        recorder.dispatch(spread, { ...bindings, pictureGradient }, region.size);
        return pictureGradient;
      },
      sumsOver: async (own) =>
        sumTiles(new Float32Array(await recorder.read(bindings.tileSums, 16 * tileCountOf(region))), region, own),
    };
  };
}
