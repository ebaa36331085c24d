import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Capture } from '../../geometry/captures/capture.ts';
import type { Correction } from '../../geometry/captures/corrections.ts';
import { fitSettings, isHeldOut, type FitSettings, type Quality } from '../../geometry/captures/fit-settings.ts';
import { sampleOfSeeds, seedSplats, viewingDistance } from '../../geometry/captures/seed-splats.ts';
import { domeAround, type Dome } from '../../geometry/captures/sky.ts';
import { evenSample } from '../../geometry/maths/arrays.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { ShDegree, SplatStream } from '../../geometry/splats/splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { DenseSeeds } from '../stereo/dense-seeds.ts';
import { CaptureViews } from './capture-views.ts';
import { mostTrainable, SplatParameters } from './parameters.ts';
import { PhotoStore } from './photo-store.ts';
import type { LoadedPhoto } from './photos.ts';
import { planOf, workBefore, type Plan } from './plan.ts';
import { recipeFor, type Recipe } from './recipe.ts';
import { MAX_STEPS_PER_SUBMISSION, type ViewSource } from './train.ts';
import { Trainer, trainingBytesPerSplat, type Score } from './trainer.ts';

export interface CaptureFitOptions extends WorkControl {
  /** Splats to go on from, how many steps they have had, and what was learnt of the photos by then. */
  readonly resume?: SplatStream & { readonly step: number; readonly corrections?: readonly Correction[] };
  readonly recipe?: Recipe;
  /** What the photos may take on the GPU. By default a share of its budget. */
  readonly photoBytes?: number;
  /** How many of them may be there at once. */
  readonly mostResident?: number;
  /** Of the budget that the settings give. */
  readonly budgetShare?: number;
}

/** A capture's photos, with a trainer for them. */
export interface CaptureFit {
  readonly trainer: Trainer;
  /** Of all the photos, in the capture's order, as they were posed. */
  readonly cameras: readonly Camera[];
  /** A few of the splats that a new fit starts from. */
  readonly sample: SplatStream;
  readonly source: ViewSource;
  readonly distance: number;
  readonly dome: Dome;
  /** The budget that the settings give, on a GPU with room for any. */
  readonly wholeBudget: number;
  readonly warnings: readonly string[];
  /** The work of the steps before this one, in a unit that time is about proportional to. */
  workBefore(step: number): number;
  /** The same for a whole fit of this capture with a quality's defaults. */
  workAt(quality: Quality): number;
  /** For each photo, as things stand. */
  corrections(): Correction[];
  /**
   * The mean over the held-out photos, or where there are none, over a few of the others. A held-out photo's pose is first
   * aligned with the splats. A quick score, for a plot, aligns less and takes at most a few dozen photos.
   */
  score(options?: { readonly isQuick?: boolean }): Promise<Score>;
  release(): void;
}

/** The shares of the GPU's memory budget that the photos may take, and that they and the splats may take together. */
export const [PHOTO_SHARE, TOTAL_SHARE] = [0.25, 0.65];
const SCORED_WITHOUT_HOLDOUT = 8;
const SAMPLED_SEEDS = 20_000;
const SCORED_QUICKLY = 32;

const meanScore = (scores: readonly Score[]): Score => ({
  psnr: scores.reduce((sum, { psnr }) => sum + psnr, 0) / scores.length,
  ssim: scores.reduce((sum, { ssim }) => sum + ssim, 0) / scores.length,
});

/** How many splats the GPU can train beside photos of this size. */
export const splatRoom = (gpu: Gpu, photoBytes: number, shDegree: ShDegree): number =>
  Math.min(
    mostTrainable(gpu),
    Math.floor((TOTAL_SHARE * gpu.memory.budget - photoBytes) / trainingBytesPerSplat(shDegree)),
  );

export async function scorePhotos(
  { trainer, store, views }: { trainer: Trainer; store: PhotoStore; views: CaptureViews },
  indices: readonly number[],
  aligningRounds: number,
): Promise<Score> {
  const [lookOf, batchSize] = [views.looks(), Math.min(MAX_STEPS_PER_SUBMISSION, store.groupSize)];
  const scores: Score[] = [];
  for (let first = 0; first < indices.length; first += batchSize) {
    const batch = indices.slice(first, first + batchSize);
    const looks = batch.map(lookOf);
    for (let round = 0; round < aligningRounds && !views.isTaught(batch[0]); round++) {
      const photos = await store.textures(batch);
      const aligning = batch.map((index, i) => views.toAlign(index, photos[i], looks[i], round === 0));
      await trainer.gpu.submit('align', (recorder) => trainer.record(recorder, aligning));
    }
    const photos = await store.textures(batch);
    scores.push(
      ...(await Promise.all(batch.map((index, i) => trainer.score(views.toScore(index, photos[i], looks[i]))))),
    );
  }
  return meanScore(scores);
}

export async function prepareCaptureFit(
  gpu: Gpu,
  capture: Capture,
  settings: FitSettings,
  options: CaptureFitOptions = {},
): Promise<CaptureFit> {
  const { resume, photoBytes = PHOTO_SHARE * gpu.memory.budget } = options;
  const { steps, holdout, shDegree, maxSide, surface } = settings;
  const { photos } = capture;
  const isTested = (index: number): boolean => isHeldOut(index, holdout) || Boolean(photos[index].isTest);
  const all = photos.map((_, i) => i);
  const [taught, tested] = [all.filter((i) => !isTested(i)), all.filter(isTested)];
  if (taught.length === 0) {
    throw new RangeError(`${capture.name}: every photo would be held out, and none left to fit to. Hold out fewer`);
  }
  const recipe = recipeFor(taught.length, options.recipe);
  // The kernels compile while the photos are decoded. A failure is met again where they are needed.
  Trainer.compile(gpu, { surface, refinesPoses: true }).catch(() => undefined);
  const handles = new HandleGroup();
  try {
    const distance = viewingDistance(
      photos.map((photo) => photo.worldFromView),
      capture.points,
    );
    // A software GPU would take longer over stereo than over a short fit.
    const wantsStereo = !resume && !gpu.adapter.software && recipe.seeds.denseShare > 0;
    const stereo = wantsStereo ? handles.add(await DenseSeeds.create(gpu, taught.length)) : undefined;
    const onLoaded = (index: number, { camera, photo }: LoadedPhoto): void =>
      isTested(index) ? undefined : stereo?.add(camera, photo);
    const loading = { ...options, maxSide, budgetBytes: photoBytes, onLoaded };
    const store = handles.add(await PhotoStore.open(gpu, photos, loading));
    const views = new CaptureViews(store, {
      photos,
      taught,
      recipe,
      steps,
      distance,
      corrections: resume?.corrections,
    });
    const { cameras } = views;

    const areaOf = ({ width, height }: Size): number => width * height;
    const largest = store.facts.map(({ stored }) => stored).reduce((a, b) => (areaOf(b) > areaOf(a) ? b : a));
    const wholeBudget = planOf(settings, photos.length, largest, Infinity, recipe).budget;
    const share = options.budgetShare === undefined ? Infinity : Math.ceil(options.budgetShare * wholeBudget);
    const room = Math.min(splatRoom(gpu, store.bytes, shDegree), share);
    const planFor = (chosen: FitSettings): Plan => planOf(chosen, photos.length, largest, room, recipe);
    const plan = planFor(settings);
    const { budget } = plan;
    const glimpses = taught.map((index) => store.facts[index]);
    const mostPoints = Math.floor(recipe.seeds.denseShare * budget);
    // Stereo adds its share even to many sparse points, since those crowd on the subject.
    const sparseCount = capture.points.positions.length / 3;
    const points =
      (await stereo?.find(capture.points, Math.max(mostPoints, sparseCount + (mostPoints >> 1)), {
        signal: options.signal,
      })) ?? capture.points;
    stereo?.release();
    const [dome, most] = [
      domeAround(cameras, distance),
      Math.ceil(Math.max(0.5, recipe.seeds.denseShare + 0.1) * budget),
    ];
    const seeds = await seedSplats(points, { glimpses, dome, distance, most, recipe: recipe.seeds });
    const shape = { capacity: Math.max(budget, resume?.count ?? 0), shDegree, origin: localOrigin(seeds[0].positions) };
    const parameters = handles.add(new SplatParameters(gpu, shape));
    for await (const block of resume?.blocks ?? seeds) parameters.append(block);
    const training = {
      recipe,
      steps,
      distance,
      surface,
      sky: dome,
      refinesPoses: true,
      passSteps: views.order.passSteps,
      firstStep: resume?.step,
      firstCount: Math.min(parameters.count, resume ? mostPoints : Infinity),
    };
    const trainer = handles.add(await Trainer.create(gpu, parameters, training));

    const reduced = store.facts.find(({ camera, stored }) => areaOf(camera) < areaOf(stored))?.camera;
    const warnings = [
      ...capture.warnings,
      ...(reduced ? [`The photos are fitted at ${reduced.width} x ${reduced.height} pixels.`] : []),
      ...(budget < Math.min(share, settings.budget ?? 0)
        ? [`This GPU has room to train ${budget.toLocaleString('en-US')} splats.`]
        : []),
    ];
    const scored = tested.length > 0 ? tested : evenSample(all, SCORED_WITHOUT_HOLDOUT);
    return {
      trainer,
      cameras,
      sample: sampleOfSeeds(seeds[0], SAMPLED_SEEDS),
      source: (step, count) => views.forSteps(step, count),
      distance,
      dome,
      wholeBudget,
      warnings,
      workBefore: (step) => workBefore(plan, step),
      workAt: (quality) => workBefore(planFor(fitSettings({ quality, shDegree, surface }, photos.length)), Infinity),
      corrections: () => views.corrections(),
      score: ({ isQuick } = {}) =>
        scorePhotos(
          { trainer, store, views },
          isQuick ? evenSample(scored, Math.min(SCORED_QUICKLY, store.groupSize)) : scored,
          isQuick ? 0 : recipe.pose.aligningRounds,
        ),
      release: () => handles.release(),
    };
  } catch (error) {
    handles.release();
    throw error;
  }
}
