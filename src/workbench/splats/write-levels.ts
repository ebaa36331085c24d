/** Writes splats as streamed SOG, a region at a time; see docs/internals/levels.md. */
import pLimit from 'p-limit';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { PacedUploads } from '../../engine/gpu/paced-uploads.ts';
import { coarsen, mostPerRegion } from '../../engine/levels/coarsen.ts';
import { MOST_LEAVES } from '../../engine/levels/order.ts';
import { GpuSplats } from '../../engine/splats/gpu-splats.ts';
import { refuse } from '../../formats/format-error.ts';
import { formatCount } from '../../formats/limits.ts';
import { areLevelShares, describeLevels, LEVEL_SHARES, type LevelTree } from '../../formats/sog/write-levels.ts';
import { MAX_SHRINK_STEPS } from '../../geometry/captures/fit-settings.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { largestCells, leavesOf, spacesOf, type Cell } from '../../geometry/splats/cells.ts';
import type { ShDegree, Splats } from '../../geometry/splats/splats.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import {
  mayReach,
  PIECES_AT_ONCE,
  surveyScene,
  type PlacedSource,
  type SurveyOptions,
} from '../../ops/levels/survey-scene.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { withWebTeam } from '../../ops/worker/web-team.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { LevelFiles, type FilesOptions } from './level-files.ts';

export interface LevelSettings {
  /** For each level after the finest, the share of the splats that it keeps. By default each has half of the one before. */
  readonly shares?: readonly number[];
  /** The steps of refitting for each level of each region, or 0 for none. By default a larger scene gets fewer. */
  readonly steps?: number;
  /** Leaves out the higher degrees of spherical harmonics. */
  readonly maxShDegree?: ShDegree;
}

export interface WriteOptions extends LevelSettings, Pick<SurveyOptions, 'axes' | 'warn'>, Pick<FilesOptions, 'put'> {
  /** In the result's coordinates, of unit length. By default the trainers', -Y. */
  readonly up?: Vec3;
  /** The share of the usual steps to take, unless `steps` is given. */
  readonly effort?: number;
  /** Is given the credits before they are written, and may change them. */
  readonly onCredits?: (credits: NonNullable<FilesOptions['credits']>) => void;
  /** The most splats in a leaf, a file and a region. Tests lower them. */
  readonly sizes?: Partial<Record<'leaf' | 'file' | 'region', number>>;
}

const LEAF_SPLATS = 2 ** 15;
const FILE_SPLATS = 2 ** 17;
/** Larger scenes get larger files, since an asset holds only so many. */
const MOST_FINEST_FILES = 400;
/** The coarsest level is a visitor's first picture. It has up to so many splats, or this share of a larger scene's. */
const [FIRST_PICTURE_SPLATS, FIRST_PICTURE_SHARE] = [64_000, 1 / 500];
/** Regions are sized from a sample, and may turn out a little larger. */
const REGION_FILL = 0.9;

export function checkLevelSettings({ shares = [], steps = 0, maxShDegree = 3 }: LevelSettings): void {
  if (!Array.isArray(shares) || !areLevelShares(shares)) throw new RangeError(`shares must be ${LEVEL_SHARES}`);
  if (!(Number.isInteger(steps) && steps >= 0 && steps <= MAX_SHRINK_STEPS))
    throw new RangeError(`steps must be a whole number from 0 to ${MAX_SHRINK_STEPS}, not ${steps}`);
  if (![0, 1, 2, 3].includes(maxShDegree)) throw new RangeError(`maxShDegree must be 0, 1, 2 or 3, not ${maxShDegree}`);
}

function halvings(count: number): number[] {
  const coarsest = Math.max(Math.min(FIRST_PICTURE_SPLATS, count / 8), FIRST_PICTURE_SHARE * count);
  return Array.from({ length: Math.ceil(Math.log2(count / coarsest)) }, (_, level) => 0.5 ** (level + 1));
}

/**
 * The larger the scene, the longer a step takes, and so the fewer there are. A level of few splats has far to go, and
 * gets more. A software GPU takes seconds for one step, so there the levels are only merged.
 */
function usualSteps(gpu: Gpu, count: number, share: number, effort = 1): number {
  const more = clamp(Math.sqrt(FIRST_PICTURE_SPLATS / (share * count)), 1, 8);
  return gpu.adapter.software ? 0 : Math.round(more * clamp((effort * 8e8) / count, 32, effort * 800));
}

/** Hands `put` each file as it is done, and `lod-meta.json` last. Returns how many splats each level has. */
export async function writeLevels(
  gpu: Gpu,
  sources: readonly PlacedSource[],
  options: WriteOptions,
  context: JobContext,
): Promise<number[]> {
  const [{ put, sizes = {} }, said] = [options, new Set<string>()];
  const warn = (message: string): void => {
    if (!said.has(message)) options.warn(message);
    said.add(message);
  };
  const ending = new AbortController();
  const signal = AbortSignal.any([context.signal, ending.signal]);
  const [surveying, building] = splitJob({ ...context, signal }, [1, 12]);
  try {
    return await withWebTeam(async (team) => {
      const scene = await surveyScene(sources, { ...options, warn, leafSplats: sizes.leaf ?? LEAF_SPLATS }, surveying);
      const { root, count, shDegree, antialiased, credits } = scene;
      options.onCredits?.(credits);
      const { shares = halvings(count), steps, effort, up = [0, -1, 0] } = options;
      const levels = shares.map((share) => ({ share, steps: steps ?? usualSteps(gpu, count, share, effort) }));
      const most = sizes.region ?? REGION_FILL * mostPerRegion(gpu, shDegree);
      const regions = largestCells(root, (cell) => cell.splats <= most && leavesOf(cell).length <= MOST_LEAVES);
      const [spaces, turns] = [
        spacesOf(root),
        splitJob(
          building,
          regions.map(({ splats }) => splats),
        ),
      ];
      const gather = (region: Cell): Promise<Splats[][]> => {
        const space = spaces.get(region)!;
        const sets = pLimit(PIECES_AT_ONCE).map(
          scene.pieces.filter((piece) => mayReach(piece, space)),
          ({ source, transforms }) =>
            runInWorker('gatherPiece', { source, transforms, space, shDegree, antialiased }, { signal, isPart: true }),
        );
        // Its failure is thrown in its turn.
        sets.catch(() => undefined);
        return sets;
      };

      const fileSplats = sizes.file ?? Math.max(FILE_SPLATS, count / MOST_FINEST_FILES);
      const files = new LevelFiles(gpu, { team, warn, credits, fileSplats, signal, put });
      const [held, counts] = [new HandleGroup(), [0, ...shares].fill(0)];
      try {
        let next = gather(regions[0]);
        for (const [index, region] of regions.entries()) {
          const uploads = new PacedUploads(gpu);
          const sets = (await next)
            .splice(0)
            .flat()
            .map((set) => held.add(new GpuSplats(gpu, uploads, set)));
          await uploads.finish();
          if (index + 1 < regions.length) next = gather(regions[index + 1]);
          let number = 0;
          for await (const level of sets.length > 0
            ? coarsen(gpu, sets, region, { ...turns[index], levels, up })
            : []) {
            counts[number] += level.splats.slotCount;
            await files.add(region, number++, level);
          }
          held.release();
        }
        await files.finish();
      } catch (error) {
        ending.abort(error);
        throw error;
      } finally {
        await files.release();
        held.release();
        gpu.memory.trim();
      }

      if (counts[0] === 0) refuse('it has no splats to export');
      if (counts[0] < count)
        warn(`Splats with values that are not numbers were left out: ${formatCount(count - counts[0])}.`);
      const treeOf = (cell: Cell): LevelTree => {
        if ('halves' in cell) return { children: cell.halves.map(treeOf) };
        return files.runs.has(cell) ? { runs: files.runs.get(cell)! } : { children: [] };
      };
      await put(describeLevels({ ...scene, tree: treeOf(root), filenames: files.filenames }));
      return counts;
    }, signal);
  } finally {
    ending.abort();
  }
}
