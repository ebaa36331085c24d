/** The stages of a fit in blocks. Each gives files that the next ones take, so they may run in one page or on several machines. */
import { prepareCaptureFit, type CaptureFit } from '../../engine/fit/capture-fit.ts';
import { prepareSiteFit, residentPhotos, type SitePart } from '../../engine/fit/site-fit.ts';
import { train } from '../../engine/fit/train.ts';
import type { Score } from '../../engine/fit/trainer.ts';
import { InvalidSizeError, OutOfMemoryError } from '../../engine/gpu/errors.ts';
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import type { Capture } from '../../geometry/captures/capture.ts';
import { correctedCamera } from '../../geometry/captures/corrections.ts';
import { effortFor, fitSettings, isHeldOut, type FitSettings } from '../../geometry/captures/fit-settings.ts';
import { isInCell, scoredPhotos, sightOf, splatsWhere, type Site } from '../../geometry/captures/site.ts';
import { concatenated } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { SplatStream } from '../../geometry/splats/splats.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { CaptureFiles, FitCheckpoint } from '../../storage/fit-checkpoints.ts';
import type { Workbench } from '../workbench.ts';
import { readFitted } from './fitted-splats.ts';
import { nextCheckpointMs, type CheckpointListener } from './session.ts';

/** The steps of the coarse fit, and of a block, as shares of a whole fit's to as many photos. */
const [COARSE_STEPS, BLOCK_STEPS] = [0.5, 0.6];
/** The budget of the coarse fit, as a share of a whole fit's. A block holds all of the coarse model that its photos see. */
const COARSE_BUDGET = 0.2;
/** Up to this many blocks share a whole fit's budget. More are asked for when a site needs more splats. */
const SHARING_BLOCKS = 4;
const [SURVEYED_SPLATS, LEAST_OPACITY] = [50_000, 0.2];
/** Photos are scored in groups, so that only what a group sees is on the GPU. */
const SCORED_TOGETHER = 16;

export interface StageOptions extends JobContext {
  readonly name: string;
  readonly files: CaptureFiles;
  readonly resume?: FitCheckpoint;
  readonly onCheckpoint?: CheckpointListener;
}

export interface Coarse {
  readonly site: Site;
  /** A trainers' PLY. */
  readonly splats: Blob;
  readonly steps: number;
  readonly warnings: readonly string[];
}

const captureOf = ({ files, name, signal }: StageOptions): Promise<Capture> =>
  runInWorker('capture', { files, name }, { signal });

type Trainable = Pick<CaptureFit, 'trainer' | 'source'> & Partial<Pick<CaptureFit, 'corrections'>>;

/** Trains to the end, with checkpoints on the way. */
async function trainStage(
  fit: Trainable,
  settings: FitSettings,
  { name, signal, onProgress, onCheckpoint }: StageOptions,
): Promise<SplatStream> {
  const { trainer } = fit;
  let [dueMs, saving] = [nextCheckpointMs(performance.now()), Promise.resolve()];
  const save = async (): Promise<void> => {
    const [beganMs, { step }, corrections] = [performance.now(), trainer, fit.corrections?.()];
    const splats = await writeSplatPly(await trainer.parameters.read());
    await onCheckpoint?.({
      name,
      settings,
      step,
      corrections,
      splats,
      seconds: 0,
      losses: [],
      scores: [],
      isPaused: false,
    });
    dueMs = nextCheckpointMs(beganMs);
  };
  await train(trainer, fit.source, {
    shouldStop: () => signal.aborted,
    onReport({ step }) {
      onProgress(step / trainer.steps);
      if (!onCheckpoint || performance.now() < dueMs) return;
      dueMs = Infinity;
      // The fit goes on without checkpoints if one cannot be saved.
      saving = save().catch(() => undefined);
    },
  }).finally(() => saving);
  signal.throwIfAborted();
  return trainer.parameters.read();
}

/** Runs `work` with a fit, and gives all its memory back afterwards. */
async function withFit<Fit extends { release(): void }, Result>(
  workbench: Workbench,
  prepare: (gpu: CaptureFit['trainer']['gpu']) => Promise<Fit>,
  work: (fit: Fit) => Promise<Result>,
): Promise<Result> {
  const engine = await workbench.runtime.engine();
  const fit = await prepare(engine.gpu);
  try {
    return await work(fit);
  } finally {
    fit.release();
    engine.gpu.memory.trim();
  }
}

/** Fits a few splats to all the photos, and plans the blocks from them. */
export async function fitCoarse(
  workbench: Workbench,
  given: Partial<FitSettings>,
  count: number,
  options: StageOptions,
): Promise<Coarse> {
  const [{ resume: from, signal }, capture] = [options, await captureOf(options)];
  const settings = fitSettings(given, capture.photos.length);
  const own = { ...settings, steps: Math.ceil(COARSE_STEPS * settings.steps) };
  const resume = from && { ...(await readFitted(from.splats)), step: from.step, corrections: from.corrections };
  const limits = { budgetShare: COARSE_BUDGET, mostResident: residentPhotos(capture.photos.length, count) };
  return withFit(
    workbench,
    (gpu) => prepareCaptureFit(gpu, capture, own, { signal, resume, ...limits }),
    async (fit) => {
      const { distance, dome, cameras, warnings } = fit;
      const splats = await splatsWhere([await trainStage(fit, own, options)], () => true);
      let seen = 0;
      const solid = await splatsWhere(
        [splats],
        (position, _, opacity) =>
          seen++ % Math.ceil(splats.count / SURVEYED_SPLATS) === 0 &&
          opacity >= LEAST_OPACITY &&
          vec3.distance(position, dome.center) < dome.radius / 2,
      );
      if (solid.count === 0)
        throw new Error('no splat is left that matches the photos. Check that the poses belong to them');
      const photos = fit.corrections().map((correction, index) => ({
        name: capture.photos[index].name,
        camera: correctedCamera(cameras[index], correction),
        correction,
        isTested: isHeldOut(index, settings.holdout) || !!capture.photos[index].isTest,
      }));
      const positions = Float64Array.from(
        concatenated(solid.blocks.map((block) => block.positions as Float32Array<ArrayBuffer>)),
      );
      const blocks = (await runInWorker('blocks', { positions, photos, count }, { signal })).map((block) => {
        const effort = effortFor(block.photos.length) / effortFor(photos.length);
        return { ...block, steps: block.photos.length > 0 ? Math.ceil(BLOCK_STEPS * effort * settings.steps) : 0 };
      });
      const budget = Math.ceil(
        (settings.budget ?? fit.wholeBudget * Math.sqrt(Math.max(1, count / SHARING_BLOCKS))) / count,
      );
      return {
        site: { settings, distance, dome, budget, photos, blocks },
        splats: await writeSplatPly(splats),
        steps: own.steps,
        warnings,
      };
    },
  );
}

/** The capture need hold only these photos. */
function photosAt({ photos }: Capture, site: Site, indices: readonly number[]): SitePart['photos'] {
  const byName = new Map(photos.map((photo) => [photo.name, photo]));
  return indices.map((index) => {
    const photo = byName.get(site.photos[index].name);
    if (!photo) throw new Error(`the photo ${site.photos[index].name} has gone since the coarse fit`);
    return { ...photo, index };
  });
}

/**
 * Trains one block, among the coarse splats around it, and returns the splats of its cell as a PLY. Returns undefined if
 * it has none.
 */
export async function fitBlock(
  workbench: Workbench,
  { site, splats: coarse }: Pick<Coarse, 'site' | 'splats'>,
  index: number,
  options: StageOptions,
): Promise<Blob | undefined> {
  const [block, { resume, signal }] = [site.blocks[index], options];
  const isOwn = (position: vec3.Vec3): boolean => isInCell(block.cell, position);
  const isSeen = sightOf(block.photos.map((photo) => site.photos[photo].camera));
  let outside = 0;
  const around = await splatsWhere(
    [await readFitted(coarse)],
    (at, reach) => isOwn(at) || (isSeen(at, reach) && ++outside > 0),
  );
  let trained: SplatStream = around;
  if (block.steps > 0) {
    const splats = resume ? await splatsWhere([await readFitted(resume.splats)], () => true) : around;
    const photos = photosAt(await captureOf(options), site, block.photos);
    trained = await withFit(
      workbench,
      (gpu) =>
        prepareSiteFit(gpu, {
          site,
          photos,
          splats,
          signal,
          block: { ...block, outside, firstStep: resume?.step ?? 0 },
        }),
      (fit) => trainStage(fit, { ...site.settings, steps: block.steps }, options),
    );
  }
  const own = await splatsWhere([trained], isOwn);
  return own.count > 0 ? writeSplatPly(own) : undefined;
}

/** The joined blocks' count, and their mean score. */
export async function scoreSite(
  workbench: Workbench,
  site: Site,
  blocks: readonly Blob[],
  options: StageOptions,
): Promise<Score & { splats: number }> {
  const [capture, scored] = [await captureOf(options), scoredPhotos(site)];
  const groups = Array.from({ length: Math.ceil(scored.length / SCORED_TOGETHER) }, (_, at) =>
    scored.slice(at * SCORED_TOGETHER, (at + 1) * SCORED_TOGETHER),
  );
  const total = { psnr: 0, ssim: 0, splats: 0 };
  async function* all(): AsyncGenerator<SplatStream> {
    total.splats = 0;
    for (const block of blocks) {
      const stream = await readFitted(block);
      total.splats += stream.count;
      yield stream;
    }
  }
  for (const [at, step] of splitJob(
    options,
    groups.map(({ length }) => length),
  ).entries()) {
    const [photos, share] = [photosAt(capture, site, groups[at]), groups[at].length / scored.length];
    const splats = await splatsWhere(all(), sightOf(groups[at].map((photo) => site.photos[photo].camera)));
    const { psnr, ssim } = await withFit(
      workbench,
      (gpu) => prepareSiteFit(gpu, { site, photos, splats, signal: step.signal }),
      (fit) => fit.score(),
    ).catch((error: unknown) => {
      // A view of a whole site may hold more than this GPU can, which takes nothing from the result.
      if (error instanceof OutOfMemoryError || error instanceof InvalidSizeError) return { psnr: NaN, ssim: NaN };
      throw error;
    });
    [total.psnr, total.ssim] = [total.psnr + share * psnr, total.ssim + share * ssim];
    step.onProgress(1);
  }
  return total;
}
