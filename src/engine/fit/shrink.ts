import type { Camera } from '../../geometry/cameras/camera.ts';
import { randomViews } from '../../geometry/cameras/random-views.ts';
import { shrinkSteps } from '../../geometry/captures/fit-settings.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { SplatStream } from '../../geometry/splats/splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { measureContribution } from '../select/contribution.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';
import { preparePhotographer, shotsAhead } from './photographer.ts';
import { REFIT_RECIPE } from './recipe.ts';
import { chooseFromStored } from './stored.ts';
import { train } from './train.ts';
import { Trainer } from './trainer.ts';

export interface ShrinkOptions extends WorkControl {
  /** How many splats to keep. */
  readonly count: number;
  /** By default it follows the count. */
  readonly steps?: number;
  /** Of the square pictures that they are fitted to. By default it follows the count. */
  readonly sidePx?: number;
}

export interface Shrunk {
  readonly stream: SplatStream;
  /** In dB against the original, on black, from views that were not fitted to. */
  readonly psnr: number;
  /** The same for the chosen splats as they were. */
  readonly psnrBeforeRefit: number;
}

/** So many random views count as a pass over the scene. A splat that a few passes have not blended makes way for another. */
const PASS_STEPS = 67;
const SAMPLED_POINTS = 2048;
/** The share of the progress that choosing the splats takes. */
const CHOOSING = 0.05;

const within = (value: number, low: number, high: number): number => Math.round(clamp(value, low, high));

async function samplePositions(gpu: Gpu, sets: readonly GpuSplats[], count: number): Promise<number[]> {
  const sample = await chooseFromStored(gpu, sets, { count });
  const { blocks } = await sample.read().finally(() => sample.release());
  const positions: number[] = [];
  for await (const block of blocks) positions.push(...block.positions);
  return positions;
}

/** Keeps some of the splats, by their contribution to views from all round, and fits them to the original's pictures. */
export async function shrinkSplats(gpu: Gpu, sets: readonly GpuSplats[], options: ShrinkOptions): Promise<Shrunk> {
  const { count, signal, onProgress } = options;
  const { steps = shrinkSteps(count), sidePx = within(3 * Math.sqrt(count), 96, 1440) } = options;
  const objects = sets.map((splats) => ({ splats, worldFromModel: IDENTITY }));
  const views = randomViews(await samplePositions(gpu, sets, Math.min(count, SAMPLED_POINTS)), sidePx);
  // The three series of views share none: tests take the negative seeds, and the others follow one another.
  let nextSeed = 0;
  const nextCamera = (): Camera => views.viewAt(nextSeed++);
  const handles = new HandleGroup();
  try {
    const survey = Array.from({ length: within(Math.sqrt(count) / 2, 8, 256) }, nextCamera);
    const weighing = { signal, onProgress: (share: number) => onProgress?.(CHOOSING * share) };
    const contribution = await measureContribution(gpu, objects, survey, weighing);
    const choosing = chooseFromStored(gpu, sets, { count, contributions: contribution.sum });
    const parameters = handles.add(await choosing.finally(() => contribution.release()));
    const trainer = handles.add(
      await Trainer.create(gpu, parameters, {
        recipe: REFIT_RECIPE,
        steps,
        distance: views.distance,
        passSteps: PASS_STEPS,
      }),
    );
    const photograph = await preparePhotographer(gpu, handles, objects, sidePx);

    const test = async (): Promise<number> => {
      const errors: number[] = [];
      while (errors.length < within(Math.sqrt(count) / 8, 4, 24)) {
        signal?.throwIfAborted();
        const [view] = await photograph([{ camera: views.viewAt(-1 - errors.length), background: [0, 0, 0] }]);
        if (view) errors.push(10 ** (-(await trainer.score(view)).psnr / 10));
      }
      // A mean of decibels would be flattered by the views that show little.
      return -10 * Math.log10(errors.reduce((sum, error) => sum + error) / errors.length);
    };

    const [chosen, psnrBeforeRefit] = [await parameters.read(), await test()];
    await train(trainer, shotsAhead(photograph, nextCamera), {
      shouldStop: () => signal?.aborted ?? false,
      onReport: ({ step }) => onProgress?.(CHOOSING + ((1 - CHOOSING) * step) / steps),
    });
    const psnr = await test();
    // Where next to nothing was left out, a refit can only stir what was right.
    if (psnr <= psnrBeforeRefit) return { stream: chosen, psnr: psnrBeforeRefit, psnrBeforeRefit };
    return { stream: await parameters.read(), psnr, psnrBeforeRefit };
  } finally {
    handles.release();
  }
}
