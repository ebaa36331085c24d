/** Builds the levels of detail of one region of a scene; see docs/internals/levels.md. */
import type { Camera } from '../../geometry/cameras/camera.ts';
import { randomViews } from '../../geometry/cameras/random-views.ts';
import { upperMedian } from '../../geometry/maths/arrays.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { column, IDENTITY } from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { largestCells, leavesOf, type Cell } from '../../geometry/splats/cells.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { mostTrainable } from '../fit/parameters.ts';
import { preparePhotographer, shotsAhead } from '../fit/photographer.ts';
import { chooseFromStored, prepareWriteStored } from '../fit/stored.ts';
import { train } from '../fit/train.ts';
import { Trainer, trainingBytesPerSplat } from '../fit/trainer.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { measureContribution } from '../select/contribution.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';
import { blankPage } from './level-page.ts';
import { mergeSplats } from './merge.ts';
import { orderByLeaf, type Level } from './order.ts';
import { recipeFor } from './recipe.ts';

export interface LevelPlan {
  /** Of the splats, that it keeps. */
  readonly share: number;
  /** Of refitting. */
  readonly steps: number;
}

export interface CoarsenOptions extends WorkControl {
  /** Those after the finest, with falling shares. */
  readonly levels: readonly LevelPlan[];
  /** Of unit length, in the splats' coordinates. */
  readonly up: vec3.Vec3;
}

/** A region's splats are held in main memory on their way to the GPU, so this also bounds that. */
const MOST_SPLATS = 4_400_000;
/** In the closest views. */
const PIXELS_PER_SPLAT = 24;
/** Few visitors look from under the ground, so only this share is kept of the views that rise by a larger sine. */
const [KEPT_FROM_BELOW, STEEPEST_RISE] = [0.15, 0.1];

/** How many splats a region may have. Half of the GPU's budget is left for the scene that is open, and for pictures. */
export const mostPerRegion = (gpu: Gpu, shDegree: ShDegree): number =>
  Math.min(
    MOST_SPLATS,
    mostTrainable(gpu),
    Math.floor(gpu.memory.maxBindingSize / (shDegree > 1 ? 96 : 64)),
    Math.floor(gpu.memory.budget / 2 / trainingBytesPerSplat(shDegree)),
  );

interface Views {
  readonly sidePx: number;
  readonly distance: number;
  readonly next: () => Camera;
}

/**
 * Views from all round, of the region and of its cells. The smallest of those cells fill a picture with about as many
 * splats as a viewer would show at this level, and a capture is so also seen from within.
 */
function viewsFor(gpu: Gpu, region: Cell, count: number, share: number, up: vec3.Vec3): Views {
  const [least, most] = gpu.adapter.software ? [64, 256] : [320, 1280];
  const sidePx = Math.round(clamp(3 * Math.sqrt(count), least, most));
  const fewest = sidePx ** 2 / PIXELS_PER_SPLAT / share;
  const sizes = [[region]];
  for (let splats = region.splats / 3; splats > fewest; splats /= 3)
    sizes.push(largestCells(region, (cell) => cell.splats <= 1.5 * splats));
  const series = sizes.map((cells) =>
    cells.map((cell) =>
      randomViews(
        leavesOf(cell).flatMap(({ points }) => points),
        sidePx,
      ),
    ),
  );
  const random = seededRandom(count);
  let seed = 0;
  const next = (): Camera => {
    const cells = series[seed % series.length];
    const camera = cells[Math.floor(random() * cells.length)].viewAt(count + seed++);
    return vec3.dot(column(camera.worldFromView, 2), up) < STEEPEST_RISE || random() < KEPT_FROM_BELOW
      ? camera
      : next();
  };
  return { sidePx, distance: upperMedian(series.flat().map(({ distance }) => distance)), next };
}

const asObjects = (sets: readonly GpuSplats[]): Parameters<typeof measureContribution>[1] =>
  sets.map((splats) => ({ splats, worldFromModel: IDENTITY }));

/** Trains the `count` splats that merging has left against pictures of the originals. The result goes into `kept`. */
async function refit(
  gpu: Gpu,
  kept: HandleGroup,
  { merged, count, originals }: { merged: GpuSplats; count: number; originals: readonly GpuSplats[] },
  views: Views,
  { share, steps, signal, onProgress }: LevelPlan & WorkControl,
): Promise<GpuSplats> {
  const held = new HandleGroup();
  try {
    const parameters = held.add(await chooseFromStored(gpu, [merged], { count }));
    const options = { recipe: recipeFor(share), steps, distance: views.distance, passSteps: steps };
    const trainer = held.add(await Trainer.create(gpu, parameters, options));
    const photograph = await preparePhotographer(gpu, held, asObjects(originals), views.sidePx);
    await train(trainer, shotsAhead(photograph, views.next), {
      shouldStop: () => signal?.aborted ?? false,
      onReport: ({ step }) => onProgress?.(step / steps),
    });
    signal?.throwIfAborted();
    const write = await prepareWriteStored(gpu);
    const pages = parameters.ranges.map((range) => blankPage(gpu, kept, merged, range.count));
    gpu.submit('store refitted splats', (recorder) => write(recorder, parameters, pages));
    return merged.withPages(pages);
  } finally {
    held.release();
  }
}

/**
 * The levels of the splats in a region, from the finest, which has them all. Each is merged from the one before and then
 * refitted to the originals. A level lasts until the next is asked for. The sets have one SH degree, and no cores.
 */
export async function* coarsen(
  gpu: Gpu,
  originals: readonly GpuSplats[],
  region: Cell,
  { levels, up, signal, onProgress }: CoarsenOptions,
): AsyncGenerator<Level> {
  const passing = new HandleGroup();
  let held = new HandleGroup();
  try {
    let level = await orderByLeaf(gpu, held, originals, region, true);
    const total = level.splats.slotCount;
    yield level;
    for (const [index, { share, steps }] of levels.entries()) {
      const [{ splats }, wanted] = [level, Math.max(1, Math.round(share * total))];
      if (splats.slotCount > wanted) {
        const views = viewsFor(gpu, region, wanted, share, up);
        // A software GPU takes seconds for a view, so there the splats are weighed by their size alone.
        const survey = Array.from({ length: gpu.adapter.software ? 0 : clamp(steps / 4, 24, 128) }, views.next);
        const { sum: contributions } = passing.add(
          await measureContribution(gpu, asObjects([splats]), survey, { signal }),
        );
        const usualContribution = (Math.max(1, survey.length) * views.sidePx ** 2) / 2 / splats.slotCount;
        const count = await mergeSplats(gpu, splats, { count: wanted, contributions, usualContribution, signal });
        const refitting = {
          share,
          steps,
          signal,
          onProgress: (done: number) => onProgress?.((index + done) / levels.length),
        };
        const result =
          steps > 0 ? await refit(gpu, passing, { merged: splats, count, originals }, views, refitting) : splats;
        passing.add(held);
        held = new HandleGroup();
        level = await orderByLeaf(gpu, held, [result], region);
        passing.release();
      }
      onProgress?.((index + 1) / levels.length);
      yield level;
    }
  } finally {
    passing.release();
    held.release();
  }
}
