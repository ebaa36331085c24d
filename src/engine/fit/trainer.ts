import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareDifferentiable, type Differentiable, type Drawn, type FitScene } from './differentiable.ts';
import { addSums, prepareLoss, type Compare, type ErrorSums, type FitView } from './loss.ts';
import {
  compileOptimiser,
  createOptimiser,
  type Optimiser,
  type OptimiserKernels,
  type OptimiserVariant,
  type OptimiserOptions,
} from './optimiser.ts';
import { parameterBytes, SCREEN_GRADIENT_BYTES, type SplatParameters } from './parameters.ts';
import { budgetShareAfter, shDegreeAt } from './recipe.ts';
import { MAX_PART_PIXELS, Room, type Part } from './room.ts';
import type { Totals } from './sum-rows.ts';
import { prepareSurface, type TeachSurface } from './surface.ts';

/** The loss's gradients by what a view was drawn with, laid out as a `Correction` is. */
export interface ViewGradients {
  readonly look: readonly number[];
  readonly pose: readonly number[];
}

export interface TrainingView extends FitView {
  /** It is no step, and leaves the splats as they are. */
  readonly onlyAligns?: boolean;
  /** Is called once the step is done, unless it was left out. */
  readonly learn?: (gradients: ViewGradients) => void;
}

export interface TrainerOptions extends OptimiserOptions {
  readonly steps: number;
  /** How many steps the parameters have had already. */
  readonly firstStep?: number;
  /** The count that the budget opens up from. By default the parameters' own. */
  readonly firstCount?: number;
  /** How many steps it takes for every photo to be seen. */
  readonly passSteps: number;
  /** Larger photos are trained in parts. */
  readonly partPixels?: number;
}

export interface StepsReport {
  /** How many steps were done by then. */
  readonly step: number;
  readonly splats: number;
  /** Of the last view, before its update. */
  readonly loss: number;
  /** Steps that were left out because their tile lists overflowed. */
  readonly skipped: number;
}

export interface Score {
  readonly psnr: number;
  readonly ssim: number;
}

/** What a picture that equals its photo scores. */
const HIGHEST_PSNR = 100;
/** Footprints, sort keys, ranks and the record. */
const SCRATCH_BYTES_PER_SPLAT = 200;
/** A view's gradients: four quads for its look, and two for its pose. */
const [LOOK_QUADS, VIEW_QUADS] = [4, 6];

/** Parameters, two moments, the halves of a split, and the working buffers of a step. */
export const trainingBytesPerSplat = (degree: ShDegree): number =>
  3.5 * parameterBytes(degree) + SCREEN_GRADIENT_BYTES + SCRATCH_BYTES_PER_SPLAT;

interface Stages {
  readonly rasteriser: Differentiable;
  readonly compare: Compare;
  readonly optimiser: Optimiser;
  readonly screenGradients: BufferHandle;
  readonly room: Room;
  readonly surface?: { readonly teach: TeachSurface; readonly planeGradients: BufferHandle };
}

interface ViewParts {
  readonly demands: BufferHandle;
  readonly firstPart: number;
  readonly endPart: number;
  readonly index: number;
  /** Draws each part, whose buffers last until `use` returns. */
  readonly forEachPart: (scene: FitScene, use: (drawn: Drawn, part: Part) => void) => void;
}

/** Fits splats to views, up to the capacity of their parameters. Nothing in a step waits for the GPU. */
export class Trainer {
  readonly gpu: Gpu;
  readonly parameters: SplatParameters;
  readonly steps: number;
  /** How many have been recorded. */
  step: number;
  readonly #options: TrainerOptions;
  readonly #stages: Stages;
  readonly #handles: HandleGroup;
  readonly #firstCount: number;
  #splats: Promise<number>;

  private constructor(
    gpu: Gpu,
    parameters: SplatParameters,
    options: TrainerOptions,
    stages: Stages,
    handles: HandleGroup,
  ) {
    this.gpu = gpu;
    this.parameters = parameters;
    this.steps = options.steps;
    this.step = options.firstStep ?? 0;
    this.#options = options;
    this.#stages = stages;
    this.#handles = handles;
    this.#firstCount = options.firstCount ?? parameters.count;
    this.#splats = Promise.resolve(parameters.count);
  }

  /** `create` does this too. Calling it earlier lets the kernels compile meanwhile. */
  static compile(
    gpu: Gpu,
    variant: OptimiserVariant,
  ): Promise<[Differentiable, Compare, OptimiserKernels, TeachSurface | undefined]> {
    const teaching = variant.surface ? prepareSurface(gpu) : undefined;
    return Promise.all([prepareDifferentiable(gpu), prepareLoss(gpu), compileOptimiser(gpu, variant), teaching]);
  }

  /** The parameters stay the caller's. */
  static async create(gpu: Gpu, parameters: SplatParameters, options: TrainerOptions): Promise<Trainer> {
    const handles = new HandleGroup();
    try {
      const [rasteriser, compare, kernels, teach] = await Trainer.compile(gpu, options);
      const optimiser = createOptimiser(gpu, kernels, handles, parameters, options);
      const surface = teach
        ? { teach, planeGradients: handles.add(rasteriser.createScreenGradients(parameters)) }
        : undefined;
      const screenGradients = handles.add(rasteriser.createScreenGradients(parameters));
      const room = handles.add(new Room(gpu, rasteriser, options.partPixels ?? MAX_PART_PIXELS));
      room.allow(8 * parameters.count);
      await gpu.memory.settled();
      const stages = { rasteriser, compare, optimiser, screenGradients, room, surface };
      return new Trainer(gpu, parameters, options, stages, handles);
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  /** Records a step for each view. */
  async record(recorder: Recorder, views: readonly TrainingView[]): Promise<StepsReport> {
    const { rasteriser, compare, optimiser, screenGradients, room, surface } = this.#stages;
    const { recipe, firstStep = 0 } = this.#options;
    const sums: Promise<ErrorSums>[] = [];
    const totals = recorder.scratch('view gradients', 16 * VIEW_QUADS * views.length);
    recorder.clear(totals);
    const fitted = this.#forEachView(recorder, views, ({ forEachPart, index, ...parts }) => {
      const [{ step, steps }, view] = [this, views[index]];
      const { onlyAligns = false, reduction = 1 } = view;
      const progress = step / steps;
      const scene = { ...view, parameters: this.parameters, shDegree: shDegreeAt(recipe, progress) };
      const totalsAt = (quad: number): Totals => ({ buffer: totals, first: VIEW_QUADS * index + quad });
      forEachPart(scene, (drawn, { own, mask }) => {
        const comparison = compare(recorder, drawn, view, recipe, false);
        const gradient = view.look ? comparison.gradientWithLook(own, totalsAt(0)) : comparison.gradient();
        rasteriser.blendBackward(recorder, drawn, gradient, screenGradients, mask);
        if (index === views.length - 1) sums.push(comparison.sumsOver(own));
        if (surface && !onlyAligns && progress >= recipe.surface.from)
          surface.teach(recorder, {
            ...surface,
            scene,
            drawn,
            mask,
            weight: recipe.surface.consistency * reduction ** 2,
          });
      });
      if (!onlyAligns) this.step++;
      const age = this.step - firstStep;
      const gradients = { screenGradients, planeGradients: surface?.planeGradients, poseTotals: totalsAt(LOOK_QUADS) };
      const update = { ...parts, ...gradients, scene, reduction, teaches: !onlyAligns, entryCapacity: room.entries };
      optimiser.update(recorder, { ...update, age, step, steps });
      if (!onlyAligns) this.#densifyIfDue(recorder, age);
    });
    const { step } = this;
    const reading = recorder.read(totals, 16 * VIEW_QUADS * views.length);
    const [fits, splats, errors, bytes] = await Promise.all([fitted, this.#splats, Promise.all(sums), reading]);
    views.forEach(({ learn }, index) => {
      const values = [...new Float32Array(bytes, 16 * VIEW_QUADS * index, 4 * VIEW_QUADS)];
      const look = values.splice(0, 4 * LOOK_QUADS);
      const pose = [0, 1, 2, 4, 5, 6, 3, 7].map((at) => values[at]);
      if (fits[index] && [...look, ...pose].every(Number.isFinite)) learn?.({ look, pose });
    });
    const { absolute, ssim, values } = addSums(errors);
    const loss = ((1 - recipe.ssimShare) * absolute + recipe.ssimShare * (values - ssim)) / values;
    return { step, splats, loss, skipped: fits.filter((fit) => !fit).length };
  }

  /** How well the splats give a view, once the steps submitted so far are done. */
  async score(view: FitView): Promise<Score> {
    for (;;) {
      const sums: Promise<ErrorSums>[] = [];
      const fitted = this.gpu.submit('score', (recorder) =>
        this.#forEachView(recorder, [view], ({ forEachPart }) =>
          forEachPart({ ...view, parameters: this.parameters }, (drawn, { own }) => {
            sums.push(this.#stages.compare(recorder, drawn, view, this.#options.recipe, true).sumsOver(own));
          }),
        ),
      );
      const [[fits], errors] = await Promise.all([fitted, Promise.all(sums)]);
      const { squared, ssim, values } = addSums(errors);
      if (fits) return { psnr: Math.min(HIGHEST_PSNR, 10 * Math.log10(values / squared)), ssim: ssim / values };
    }
  }

  release(): void {
    this.#handles.release();
  }

  /** Resolves to whether each view's tile lists fitted, and makes room for those that did not. */
  #forEachView(recorder: Recorder, views: readonly FitView[], work: (parts: ViewParts) => void): Promise<boolean[]> {
    const { rasteriser, room } = this.#stages;
    const { entries: entryCapacity, cuts, checkpoints } = room;
    const partsOfViews = views.map(({ camera }) => room.partsOf(camera));
    const demandBytes = rasteriser.demandBytes * partsOfViews.flat().length;
    const demands = recorder.scratch('splat demands', demandBytes);
    recorder.clear(demands);
    let endPart = 0;
    views.forEach((_, index) => {
      const firstPart = endPart;
      endPart += partsOfViews[index].length;
      const forEachPart: ViewParts['forEachPart'] = (scene, use) =>
        partsOfViews[index].forEach((part, i) =>
          recorder.withScratch(() => {
            const binning = { region: part.withHalo, regionIndex: firstPart + i, entryCapacity, demands, checkpoints };
            use(rasteriser.forward(recorder, scene, binning), part);
          }),
        );
      work({ demands, firstPart, endPart, index, forEachPart });
    });
    return recorder.read(demands, demandBytes).then((bytes) => {
      const needs = rasteriser.readDemands(bytes).map(({ entries }) => entries);
      room.allow(Math.max(...needs), cuts);
      return partsOfViews.map((parts) => needs.splice(0, parts.length).every((entries) => entries <= entryCapacity));
    });
  }

  #densifyIfDue(recorder: Recorder, age: number): void {
    const { recipe, passSteps } = this.#options;
    const share = budgetShareAfter(recipe, this.step, this.steps);
    if (share === undefined) return;
    const { capacity, count: used } = this.parameters;
    const count = Math.max(used, Math.round(this.#firstCount + share * (capacity - this.#firstCount)));
    recorder.withScratch(() => (this.#splats = this.#stages.optimiser.densify(recorder, { count, age, passSteps })));
  }
}
