import type { Capture } from '../../geometry/captures/capture.ts';
import { isHeldOut, type FitSettings } from '../../geometry/captures/fit-settings.ts';
import { seedSplats, viewingDistance } from '../../geometry/captures/seed-splats.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { SplatStream } from '../../geometry/splats/splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { FitView } from './loss.ts';
import { mostTrainable, SplatParameters } from './parameters.ts';
import { loadPhoto, type LoadedPhoto } from './photos.ts';
import { FIT_RECIPE } from './recipe.ts';
import type { ViewSource } from './train.ts';
import { Trainer, trainingBytesPerSplat, type Score } from './trainer.ts';

export interface CaptureFitOptions extends WorkControl {
  /** Splats to go on from, and how many steps they have had. */
  readonly resume?: SplatStream & { readonly step: number };
}

/** A capture's photos on the GPU, with a trainer for them. */
export interface CaptureFit {
  readonly trainer: Trainer;
  /** Of all the photos, in the capture's order, on black. */
  readonly views: readonly FitView[];
  readonly source: ViewSource;
  readonly distance: number;
  readonly warnings: readonly string[];
  /** The mean over the held-out photos, or where there are none, over a few of the others. */
  score(): Promise<Score>;
  release(): void;
}

/** The shares of the GPU's memory budget that the photos and the splats may take. */
const [PHOTO_SHARE, SPLAT_SHARE] = [0.4, 0.3];
const DECODED_AT_ONCE = 6;
/** Without a budget, there may be a splat for every two pixels of a photo, within these bounds. */
const [FEWEST_SPLATS, MOST_SPLATS] = [2000, 2_000_000];
const NEAR_DISTANCES = 0.04;
const SCORED_WITHOUT_HOLDOUT = 8;
/** A splat is pruned when it has not been blended for this many passes over the photos. */
const PATIENT_PASSES = 3;

const meanScore = (scores: readonly Score[]): Score => ({
  psnr: scores.reduce((sum, { psnr }) => sum + psnr, 0) / scores.length,
  ssim: scores.reduce((sum, { ssim }) => sum + ssim, 0) / scores.length,
});

async function loadPhotos(
  gpu: Gpu,
  handles: HandleGroup,
  { photos }: Capture,
  maxSide: number,
  control: WorkControl,
): Promise<LoadedPhoto[]> {
  const limits = { maxSide, maxPixels: (PHOTO_SHARE * gpu.memory.budget) / (4 * photos.length) };
  const loaded: LoadedPhoto[] = [];
  while (loaded.length < photos.length) {
    control.signal?.throwIfAborted();
    const loads = photos
      .slice(loaded.length, loaded.length + DECODED_AT_ONCE)
      .map((photo) => loadPhoto(gpu, handles, photo, limits));
    loaded.push(...(await allStopped(loads)));
    control.onProgress?.(loaded.length / photos.length);
  }
  return loaded;
}

/** Each pass takes every photo once, in an order of its own. Transparent photos get a new background at every step. */
function shuffledSource(views: readonly (FitView & LoadedPhoto)[]): ViewSource {
  let [pass, order] = [-1, views];
  const viewAt = (step: number): FitView => {
    if (pass !== Math.floor(step / views.length)) {
      const random = seededRandom((pass = Math.floor(step / views.length)));
      order = views
        .map((view) => ({ view, key: random() }))
        .sort((a, b) => a.key - b.key)
        .map(({ view }) => view);
    }
    const [view, random] = [order[step % views.length], seededRandom(-step)];
    return view.hasAlpha ? { ...view, background: [random(), random(), random()] } : view;
  };
  return (step, count) => Array.from({ length: count }, (_, i) => viewAt(step + i));
}

export async function prepareCaptureFit(
  gpu: Gpu,
  capture: Capture,
  settings: FitSettings,
  options: CaptureFitOptions = {},
): Promise<CaptureFit> {
  const { resume } = options;
  const { steps, holdout, shDegree, maxSide } = settings;
  if (capture.photos.every((_, i) => isHeldOut(i, holdout))) {
    throw new RangeError(`${capture.name}: every photo would be held out, and none left to fit to. Hold out fewer`);
  }
  const handles = new HandleGroup();
  try {
    const distance = viewingDistance(
      capture.photos.map((photo) => photo.worldFromView),
      capture.points,
    );
    const views = (await loadPhotos(gpu, handles, capture, maxSide, options)).map((loaded) => ({
      ...loaded,
      camera: { ...loaded.camera, near: NEAR_DISTANCES * distance },
      background: [0, 0, 0] as const,
    }));
    const taught = views.filter((_, i) => !isHeldOut(i, holdout));
    const scored = views.filter((_, i) => isHeldOut(i, holdout || Math.ceil(views.length / SCORED_WITHOUT_HOLDOUT)));

    const pixels = Math.max(...views.map(({ camera }) => camera.width * camera.height));
    const room = Math.min(
      mostTrainable(gpu, shDegree),
      Math.floor((SPLAT_SHARE * gpu.memory.budget) / trainingBytesPerSplat(shDegree)),
    );
    const budget = Math.min(
      room,
      settings.budget ?? Math.max(FEWEST_SPLATS, Math.min(MOST_SPLATS, Math.ceil(pixels / 2))),
    );
    const seeds = seedSplats(
      capture.points,
      taught.map(({ camera }) => camera),
      distance,
      Math.ceil(budget / 2),
    );
    const shape = { capacity: Math.max(budget, resume?.count ?? 0), shDegree, origin: localOrigin(seeds[0].positions) };
    const parameters = handles.add(new SplatParameters(gpu, shape));
    for await (const block of resume?.blocks ?? seeds) parameters.append(block);
    const patience = PATIENT_PASSES * taught.length;
    const training = {
      recipe: FIT_RECIPE,
      steps,
      distance,
      patience,
      firstStep: resume?.step,
      firstCount: seeds.reduce((sum, { count }) => sum + count, 0),
    };
    const trainer = handles.add(await Trainer.create(gpu, parameters, training));

    const reduced = views.find(({ isReduced }) => isReduced)?.camera;
    const warnings = [
      ...capture.warnings,
      ...(reduced ? [`The photos are fitted at ${reduced.width} x ${reduced.height} pixels.`] : []),
      ...(budget < (settings.budget ?? 0)
        ? [`This GPU has room to train ${budget.toLocaleString('en-US')} splats.`]
        : []),
    ];
    const score = async (): Promise<Score> => meanScore(await Promise.all(scored.map((view) => trainer.score(view))));
    return {
      trainer,
      views,
      source: shuffledSource(taught),
      distance,
      warnings,
      score,
      release: () => handles.release(),
    };
  } catch (error) {
    handles.release();
    throw error;
  }
}
