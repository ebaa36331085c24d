import { TONE_MAPS } from '../../geometry/rays/trace-settings.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Film } from './film.ts';
import type { TraceRequest } from './request.ts';

const FILTER_STEPS_PX = [1, 2, 4, 8, 16];

/** How far the denoiser looks from a pixel. */
export const DENOISE_REACH_PX = FILTER_STEPS_PX.reduce((sum, step) => sum + step);

/** Each runs over the whole film before the next. */
export interface FilmPass {
  readonly kernel: Kernel;
  readonly bindings: Bindings;
}

/** Both fill `film.picture`. */
export interface Darkroom {
  /** The denoiser if it is wanted, then exposure, tone map and background. */
  develop(film: Film, samples: number): FilmPass[];
  /** From the picture of a film whose pixels are `sidePx` wide. */
  enlarge(film: Film, preview: Film, sidePx: number): FilmPass[];
}

export async function prepareDarkroom(
  gpu: Gpu,
  { settings, trace, transparent = false }: TraceRequest,
): Promise<Darkroom> {
  const conditions = { DENOISE: trace.denoise };
  const entries = ['compose', 'enlarge', ...(trace.denoise ? ['separate', 'smoothen'] : [])];
  const [compose, enlarge, separate, smoothen] = await Promise.all(
    entries.map((entry) => gpu.kernels.compute({ name: 'trace/develop', entry, conditions })),
  );
  const bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const toneMap = TONE_MAPS.indexOf(trace.toneMap);
  const printOf = ({ picture }: Film, samples: number, stepPx = 0): Bindings => ({
    picture,
    print: { background: settings.background, exposure: 2 ** settings.exposure, toneMap, transparent, samples, stepPx },
  });
  const filterTextures = (film: Film, pass: number): Bindings => ({
    guideIn: film.texture('denoiser guide', 'rgba32uint'),
    guideOut: film.texture('denoiser guide', 'rgba32uint'),
    signalIn: film.texture(`denoiser signal ${(pass + 1) % 2}`, 'rgba16float'),
    signalOut: film.texture(`denoiser signal ${pass % 2}`, 'rgba16float'),
    varianceIn: film.texture(`denoiser variance ${(pass + 1) % 2}`, 'rg32float'),
    varianceOut: film.texture(`denoiser variance ${pass % 2}`, 'rg32float'),
  });
  return {
    develop(film, samples) {
      if (!trace.denoise) return [{ kernel: compose, bindings: printOf(film, samples) }];
      return [separate, ...FILTER_STEPS_PX.map(() => smoothen), compose].map((kernel, pass) => ({
        kernel,
        bindings: { ...filterTextures(film, pass), ...printOf(film, samples, FILTER_STEPS_PX[pass - 1]) },
      }));
    },
    enlarge: (film, preview, sidePx) => [
      { kernel: enlarge, bindings: { ...printOf(film, 1, sidePx), preview: preview.picture, bilinear } },
    ],
  };
}
