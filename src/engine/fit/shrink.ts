import * as bounds from '../../geometry/bounds.ts';
import type { Camera } from '../../geometry/camera.ts';
import { IDENTITY } from '../../geometry/mat4.ts';
import { randomView } from '../../geometry/random-view.ts';
import { seededRandom } from '../../geometry/random.ts';
import type { SplatStream } from '../../geometry/splats.ts';
import * as vec3 from '../../geometry/vec3.ts';
import { FrameTargets } from '../frame/frame-targets.ts';
import { DEFAULT_FRAME_SETTINGS } from '../frame/request.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { WorkControl } from '../gpu/slices.ts';
import { measureContribution } from '../select/contribution.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';
import type { SplatObject } from '../splats/project.ts';
import { SplatRasteriser } from '../splats/splat-rasteriser.ts';
import type { FitView } from './loss.ts';
import { REFIT_RECIPE, type Recipe } from './recipe.ts';
import { chooseFromStored } from './stored.ts';
import { MAX_STEPS_PER_SUBMISSION, meanScore, train, type ViewSource } from './train.ts';
import { Trainer, type Score } from './trainer.ts';

export interface ShrinkOptions extends WorkControl {
  /** How many splats to keep. */
  readonly count: number;
  /** By default it follows the count. */
  readonly steps?: number;
  readonly recipe?: Recipe;
  readonly jitter?: number;
  readonly sidePx?: number;
}

export interface Shrunk {
  readonly stream: SplatStream;
  readonly steps: number;
  /** Against the original, on black, from views that were not fitted to: the chosen splats as they were, and at the end. */
  readonly pruned: Score;
  readonly refitted: Score;
}

type Shot = Omit<FitView, 'photo'>;

const TEST_VIEWS = 16;
/** The share of the progress that choosing the splats takes. */
const CHOOSING = 0.05;

const within = (value: number, low: number, high: number): number => Math.round(Math.max(low, Math.min(high, value)));

/** Draws the original. The pictures are good until it is next called; a shot that overflowed is left out. */
async function preparePhotographer(
  gpu: Gpu,
  handles: HandleGroup,
  objects: readonly SplatObject[],
  sidePx: number,
): Promise<(shots: readonly Shot[]) => Promise<FitView[]>> {
  const draw = await new SplatRasteriser(gpu).prepare({ splats: true, meshes: false, counts: false, rings: false });
  const films = Array.from({ length: MAX_STEPS_PER_SUBMISSION }, () =>
    handles.add(new FrameTargets(gpu, sidePx, sidePx)),
  );
  return async (shots) => {
    const { depth, slots } = films[0];
    const reports = gpu.submit('draw the original', (recorder) =>
      shots.map((shot, i) => {
        let report!: ReturnType<typeof draw>;
        const frame = { ...DEFAULT_FRAME_SETTINGS, ...shot, objects, targets: { color: films[i].color, depth, slots } };
        recorder.withScratch(() => (report = draw(recorder, frame)));
        return report;
      }),
    );
    return (await Promise.all(reports)).flatMap(({ complete }, i) =>
      complete ? { ...shots[i], photo: films[i].color } : [],
    );
  };
}

/** Keeps some of the splats, by their contribution to views from all round, and fits them to the original's pictures. */
export async function shrinkSplats(gpu: Gpu, sets: readonly GpuSplats[], options: ShrinkOptions): Promise<Shrunk> {
  const { count, signal, onProgress, recipe = REFIT_RECIPE, jitter = 0.5 } = options;
  const { steps = within(8 * Math.sqrt(count), 100, 8000), sidePx = within(3 * Math.sqrt(count), 96, 1440) } = options;
  const objects = sets.map((splats) => ({ splats, worldFromModel: IDENTITY }));
  const box = sets.map((set) => set.coreBounds).reduce(bounds.union);
  // The three series of views share none: tests take the negative seeds, and the others follow one another.
  let nextSeed = 0;
  const nextCamera = (): Camera => randomView(box, nextSeed++, sidePx);
  const handles = new HandleGroup();
  try {
    const survey = Array.from({ length: within(steps / 16, 16, 256) }, nextCamera);
    const weighing = { signal, onProgress: (share: number) => onProgress?.(CHOOSING * share) };
    const contribution = await measureContribution(gpu, objects, survey, weighing);
    const choosing = chooseFromStored(gpu, sets, { count, contributions: contribution.sum, jitter });
    const parameters = handles.add(await choosing.finally(() => contribution.release()));
    const distance = vec3.length(bounds.size(box)) / 2 || 1;
    const trainer = handles.add(
      await Trainer.create(gpu, parameters, { recipe, steps, distance, patience: survey.length }),
    );
    const photograph = await preparePhotographer(gpu, handles, objects, sidePx);

    const test = async (): Promise<Score> => {
      const scores: Score[] = [];
      while (scores.length < TEST_VIEWS) {
        signal?.throwIfAborted();
        const [view] = await photograph([
          { camera: randomView(box, -1 - scores.length, sidePx), background: [0, 0, 0] },
        ]);
        if (view) scores.push(await trainer.score(view));
      }
      return meanScore(scores);
    };
    // On one background alone, splats could pass for the original with the wrong opacity.
    const random = seededRandom(1);
    const nextShot = (): Shot => ({ camera: nextCamera(), background: [random(), random(), random()] });
    const source: ViewSource = (_, length) => photograph(Array.from({ length }, nextShot));

    const pruned = await test();
    await train(trainer, source, {
      shouldStop: () => signal?.aborted ?? false,
      onReport: ({ step }) => onProgress?.(CHOOSING + ((1 - CHOOSING) * step) / steps),
    });
    const refitted = await test();
    return { stream: await parameters.read(), steps, pruned, refitted };
  } finally {
    handles.release();
  }
}
