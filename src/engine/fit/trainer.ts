import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import {
  prepareDifferentiable,
  SCREEN_GRADIENT_BYTES,
  type Differentiable,
  type Drawn,
  type FitScene,
} from './differentiable.ts';
import { addSums, prepareLoss, type Compare, type ErrorSums, type FitView } from './loss.ts';
import { prepareOptimiser, type Optimiser } from './optimiser.ts';
import { parameterBytes, type SplatParameters } from './parameters.ts';
import { budgetShareAfter, shDegreeAt, type Recipe } from './recipe.ts';
import { MAX_PART_PIXELS, Room, type Part } from './room.ts';

export interface TrainerOptions {
  readonly recipe: Recipe;
  readonly steps: number;
  /** How many steps the parameters have had already. */
  readonly firstStep?: number;
  /** The count that the budget opens up from. By default the parameters' own. */
  readonly firstCount?: number;
  /** The usual distance from a camera to what it sees. */
  readonly distance: number;
  /** A splat that no view has blended for this many steps is pruned. */
  readonly patience: number;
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
/** Footprints, sort keys and ranks. */
const SCRATCH_BYTES_PER_SPLAT = 200;

/** Parameters, two moments, and the working buffers of a step. */
export const trainingBytesPerSplat = (degree: ShDegree): number =>
  3 * parameterBytes(degree) + SCREEN_GRADIENT_BYTES + SCRATCH_BYTES_PER_SPLAT;

interface Stages {
  readonly rasteriser: Differentiable;
  readonly compare: Compare;
  readonly optimiser: Optimiser;
  readonly screenGradients: BufferHandle;
  readonly room: Room;
}

interface ViewParts {
  readonly demands: BufferHandle;
  readonly firstPart: number;
  readonly endPart: number;
  readonly isLast: boolean;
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

  /** The parameters stay the caller's. */
  static async create(gpu: Gpu, parameters: SplatParameters, options: TrainerOptions): Promise<Trainer> {
    const handles = new HandleGroup();
    try {
      const [rasteriser, compare] = await Promise.all([prepareDifferentiable(gpu), prepareLoss(gpu)]);
      const optimiser = await prepareOptimiser(gpu, handles, parameters, options.recipe, options.distance);
      const screenGradients = handles.add(rasteriser.createScreenGradients(parameters));
      const room = handles.add(new Room(gpu, rasteriser, options.partPixels ?? MAX_PART_PIXELS));
      room.allow(8 * parameters.count);
      await gpu.memory.settled();
      return new Trainer(gpu, parameters, options, { rasteriser, compare, optimiser, screenGradients, room }, handles);
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  /** Records a step for each view. */
  async record(recorder: Recorder, views: readonly FitView[]): Promise<StepsReport> {
    const { rasteriser, compare, optimiser, screenGradients, room } = this.#stages;
    const { recipe, firstStep = 0 } = this.#options;
    const sums: Promise<ErrorSums>[] = [];
    const fitted = this.#forEachView(recorder, views, (view, { forEachPart, isLast, ...parts }) => {
      const { step, steps } = this;
      const scene = { ...view, parameters: this.parameters, shDegree: shDegreeAt(recipe, step / steps) };
      forEachPart(scene, (drawn, { own, mask }) => {
        const comparison = compare(recorder, drawn, view, recipe.ssimShare, false);
        rasteriser.blendBackward(recorder, drawn, comparison.gradient(), screenGradients, mask);
        if (isLast) sums.push(comparison.sumsOver(own));
      });
      const age = ++this.step - firstStep;
      optimiser.update(recorder, { ...parts, scene, screenGradients, age, step, steps, entryCapacity: room.entries });
      this.#densifyIfDue(recorder, age);
    });
    const { step } = this;
    const [fits, splats, errors] = await Promise.all([fitted, this.#splats, Promise.all(sums)]);
    const { absolute, ssim, values } = addSums(errors);
    const loss = ((1 - recipe.ssimShare) * absolute + recipe.ssimShare * (values - ssim)) / values;
    return { step, splats, loss, skipped: fits.filter((fit) => !fit).length };
  }

  /** How well the splats give a view, once the steps submitted so far are done. */
  async score(view: FitView): Promise<Score> {
    for (;;) {
      const sums: Promise<ErrorSums>[] = [];
      const fitted = this.gpu.submit('score', (recorder) =>
        this.#forEachView(recorder, [view], (_, { forEachPart }) =>
          forEachPart({ ...view, parameters: this.parameters }, (drawn, { own }) => {
            sums.push(this.#stages.compare(recorder, drawn, view, 0, true).sumsOver(own));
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
  #forEachView(
    recorder: Recorder,
    views: readonly FitView[],
    work: (view: FitView, parts: ViewParts) => void,
  ): Promise<boolean[]> {
    const { rasteriser, room } = this.#stages;
    const { entries: entryCapacity, cuts, checkpoints } = room;
    const partsOfViews = views.map(({ camera }) => room.partsOf(camera));
    const demandBytes = rasteriser.demandBytes * partsOfViews.flat().length;
    const demands = recorder.scratch('splat demands', demandBytes);
    recorder.clear(demands);
    let endPart = 0;
    views.forEach((view, index) => {
      const firstPart = endPart;
      endPart += partsOfViews[index].length;
      const forEachPart: ViewParts['forEachPart'] = (scene, use) =>
        partsOfViews[index].forEach((part, i) =>
          recorder.withScratch(() => {
            const binning = { region: part.withHalo, regionIndex: firstPart + i, entryCapacity, demands, checkpoints };
            use(rasteriser.forward(recorder, scene, binning), part);
          }),
        );
      work(view, { demands, firstPart, endPart, isLast: index === views.length - 1, forEachPart });
    });
    return recorder.read(demands, demandBytes).then((bytes) => {
      const needs = rasteriser.readDemands(bytes).map(({ entries }) => entries);
      room.allow(Math.max(...needs), cuts);
      return partsOfViews.map((parts) => needs.splice(0, parts.length).every((entries) => entries <= entryCapacity));
    });
  }

  #densifyIfDue(recorder: Recorder, age: number): void {
    const { recipe, patience } = this.#options;
    const share = budgetShareAfter(recipe, this.step, this.steps);
    if (share === undefined) return;
    const { capacity, count: used } = this.parameters;
    const count = Math.max(used, Math.round(this.#firstCount + share * (capacity - this.#firstCount)));
    recorder.withScratch(() => (this.#splats = this.#stages.optimiser.densify(recorder, { count, age, patience })));
  }
}
