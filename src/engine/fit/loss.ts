import type { Camera } from '../../geometry/cameras/camera.ts';
import { PLAIN_LOOK, type Look } from '../../geometry/captures/corrections.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { tileCountOf, type Region } from '../splats/tiles.ts';
import { pictureBytes, type Drawn } from './differentiable.ts';
import { prepareSumRows, type Totals } from './sum-rows.ts';

/** A picture that the splats should give. */
export interface FitView {
  readonly camera: Camera;
  /** With alpha premultiplied. Pixels that are white without alpha are masked, and do not count. */
  readonly photo: TextureHandle;
  /** The photo has this many pixels a side for each of the camera's. By default 1. */
  readonly reduction?: number;
  readonly look?: Look;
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
  /** The same for a view with a look. The look's own gradient, over the tiles of `own`, is added to four quads of `totals`. */
  gradientWithLook(own: Region, totals: Totals): BufferHandle;
  sumsOver(own: Region): Promise<ErrorSums>;
}

/** A score clamps the picture as a screen would. Training must not, or what is too bright would get no gradient. */
export type Compare = (
  recorder: Recorder,
  drawn: Drawn,
  view: FitView,
  shares: { readonly ssimShare: number; readonly headroom: number },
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

/** L1 and SSIM between a photo and the picture as the photo's camera would have shown it. */
export async function prepareLoss(gpu: Gpu): Promise<Compare> {
  const threads = (THREADS: string): Record<string, string> => ({ THREADS: gpu.adapter.software ? '16u' : THREADS });
  const [sumRows, compare, spread, develop, developBackward] = await Promise.all([
    prepareSumRows(gpu),
    gpu.kernels.compute({ name: 'fit/loss', entry: 'compare', constants: threads('128u') }),
    gpu.kernels.compute({ name: 'fit/loss', entry: 'gradient', constants: threads('128u') }),
    gpu.kernels.compute({ name: 'fit/develop', entry: 'forward', constants: threads('32u') }),
    gpu.kernels.compute({ name: 'fit/develop', entry: 'backward', constants: threads('32u') }),
  ]);
  return (recorder, { region, picture }, view, { ssimShare, headroom }, isScore) => {
    recorder.stage('loss');
    const { camera, photo, background, reduction = 1, look = PLAIN_LOOK } = view;
    const shot = {
      own: region,
      look,
      background,
      reduction,
      brightest: isScore ? 1 : 1e9,
      headroom: isScore ? 0 : headroom,
    };
    const tiles = tileCountOf(region);
    const bindings = {
      frame: { region, sizePx: [camera.width, camera.height] },
      // A reduced pixel counts for all that it stands for, so Adam's moments hold when the reduction changes.
      loss: { ssimShare, weight: reduction ** 2 },
      shot,
      picture,
      photo,
      pairPlanes: recorder.scratch('picture and photo', 1.5 * pictureBytes(region)),
      slopes: recorder.scratch('SSIM slopes', 3 * pictureBytes(region)),
      tileSums: recorder.scratch('tile errors', 16 * tiles),
    };
    recorder.dispatch(develop, bindings, region.size);
    recorder.dispatch(compare, bindings, region.size);
    const gradient = (): BufferHandle => {
      const pictureGradient = recorder.scratch('picture gradient', pictureBytes(region));
      recorder.dispatch(spread, { ...bindings, pictureGradient }, region.size);
      return pictureGradient;
    };
    return {
      gradient,
      gradientWithLook(own, totals) {
        const [pictureGradient, lookGradients] = [gradient(), recorder.scratch('look gradients', 64 * tiles)];
        const backward = { ...bindings, shot: { ...shot, own }, pictureGradient, lookGradients };
        recorder.dispatch(developBackward, backward, region.size);
        sumRows(recorder, lookGradients, tiles, 4, totals);
        return pictureGradient;
      },
      sumsOver: async (own) =>
        sumTiles(new Float32Array(await recorder.read(bindings.tileSums, 16 * tiles)), region, own),
    };
  };
}
