import { TONE_MAPS } from '../../geometry/trace-settings.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Film } from './film.ts';
import type { TraceRequest } from './request.ts';

const FILTER_STEPS_PX = [1, 2, 4, 8, 16];

/** How far the denoiser looks from a pixel. */
export const DENOISE_REACH_PX = FILTER_STEPS_PX.reduce((sum, step) => sum + step);

/** Each runs over the whole film before the next. */
export interface DevelopPass {
  readonly kernel: Kernel;
  readonly bindings: Bindings;
}

export type Develop = (film: Film, samples: number) => { passes: DevelopPass[]; picture: TextureHandle };

/** What turns a film into a picture: the denoiser if it is wanted, then exposure, tone map and background. */
export async function prepareDevelop(
  gpu: Gpu,
  { settings, trace, transparent = false }: TraceRequest,
): Promise<Develop> {
  const conditions = { DENOISE: trace.denoise };
  const entries = trace.denoise ? ['compose', 'separate', 'smoothen'] : ['compose'];
  const [compose, separate, smoothen] = await Promise.all(
    entries.map((entry) => gpu.kernels.compute({ name: 'trace/develop', entry, conditions })),
  );
  return (film, samples) => {
    const picture = film.texture('traced picture', 'rgba8unorm');
    const print = {
      background: settings.background,
      exposure: 2 ** settings.exposure,
      toneMap: TONE_MAPS.indexOf(trace.toneMap),
      samples,
      transparent,
      stepPx: 0,
    };
    if (!trace.denoise) return { picture, passes: [{ kernel: compose, bindings: { print, picture } }] };
    const guide = film.texture('denoiser guide', 'rgba32uint');
    const texturesOf = (pass: number): Bindings => ({
      guideIn: guide,
      guideOut: guide,
      signalIn: film.texture(`denoiser signal ${(pass + 1) % 2}`, 'rgba16float'),
      signalOut: film.texture(`denoiser signal ${pass % 2}`, 'rgba16float'),
      varianceIn: film.texture(`denoiser variance ${(pass + 1) % 2}`, 'rg32float'),
      varianceOut: film.texture(`denoiser variance ${pass % 2}`, 'rg32float'),
    });
    const passes = [separate, ...FILTER_STEPS_PX.map(() => smoothen), compose].map((kernel, pass) => ({
      kernel,
      bindings: { ...texturesOf(pass), picture, print: { ...print, stepPx: FILTER_STEPS_PX[pass - 1] ?? 0 } },
    }));
    return { picture, passes };
  };
}
