import { ALL_SPACE } from '../../geometry/captures/site.ts';
import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { Dome } from '../../geometry/captures/sky.ts';
import { subtract } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareDensify, type Densification, type Densify } from './densify.ts';
import { projectionBindings, splatWorkgroups, type FitScene } from './differentiable.ts';
import type { SplatParameters } from './parameters.ts';
import { rateAt, type Recipe } from './recipe.ts';
import { prepareSumRows, type SumRows, type Totals } from './sum-rows.ts';

export interface Update {
  readonly scene: FitScene;
  readonly screenGradients: BufferHandle;
  /** For an optimiser of a surface. */
  readonly planeGradients?: BufferHandle;
  /** For one that refines poses: two quads, which get the gradients by the camera's shift, turn and zoom. */
  readonly poseTotals: Totals;
  /** Without it the splats stay as they are. */
  readonly teaches: boolean;
  readonly reduction: number;
  /** Counted from when the optimiser was made. */
  readonly age: number;
  readonly step: number;
  readonly steps: number;
  /** The step is left out if any of these parts of `demands` needed more entries than there was room for. */
  readonly demands: BufferHandle;
  readonly firstPart: number;
  readonly endPart: number;
  readonly entryCapacity: number;
}

export interface OptimiserOptions {
  readonly recipe: Recipe;
  /** The usual distance from a camera to what it sees. */
  readonly distance: number;
  readonly sky?: Dome;
  /** Whether the splats are also made to lie flat in a surface, for a mesh. */
  readonly surface?: boolean;
  /** Whether views are told the gradient of their pose. */
  readonly refinesPoses?: boolean;
  /** No splat outside it is split. */
  readonly splitsWithin?: Bounds;
  /** No view will teach the splats, so Adam's moments take no memory. */
  readonly onlyScores?: boolean;
}

export interface Optimiser {
  /** The backward pass of projection, fused with Adam. */
  update(recorder: Recorder, update: Update): void;
  /** Prunes and splits. Resolves to how many splats there then are. */
  densify(recorder: Recorder, densification: Densification): Promise<number>;
}

/** The range of a splat's standard deviations, in viewing distances. */
const SCALE_RANGE = [1e-7, 1e3];

export type OptimiserVariant = Pick<OptimiserOptions, 'surface' | 'refinesPoses'>;
export type OptimiserKernels = readonly [adam: Kernel, SumRows, Densify];

export function compileOptimiser(
  gpu: Gpu,
  { surface = false, refinesPoses = false }: OptimiserVariant,
): Promise<OptimiserKernels> {
  const conditions = { ADAM: true, PLANES: surface, POSE: refinesPoses };
  return Promise.all([
    gpu.kernels.compute({ name: 'fit/project_backward', conditions }),
    prepareSumRows(gpu),
    prepareDensify(gpu),
  ]);
}

/** Its state goes into `handles`. */
export function createOptimiser(
  gpu: Gpu,
  [adam, sumRows, densify]: OptimiserKernels,
  handles: HandleGroup,
  parameters: SplatParameters,
  {
    recipe,
    distance,
    sky,
    surface = false,
    refinesPoses = false,
    splitsWithin = ALL_SPACE,
    onlyScores,
  }: OptimiserOptions,
): Optimiser {
  const size = adam.struct('Record').size * parameters.capacity;
  const records = handles.add(gpu.memory.createBuffer({ label: 'splat records', owner: 'fit', size }));
  const [first, second] = ['first moments', 'second moments'].map((label) =>
    handles.add(parameters.createLike(label, onlyScores)),
  );
  const moments = first.buffers.map((firstMoments, page) => ({ firstMoments, secondMoments: second.buffers[page] }));

  const region = {
    regionMin: subtract(splitsWithin.min, parameters.origin),
    regionMax: subtract(splitsWithin.max, parameters.origin),
  };
  const dome = sky ? [...subtract(sky.center, parameters.origin), sky.radius] : [0, 0, 0, 1e30];

  return {
    update(
      recorder,
      { scene, screenGradients, planeGradients, poseTotals, reduction, age, step, steps, demands, ...rest },
    ) {
      recorder.stage('update');
      const optimiser = {
        ...rest,
        positionRate: distance * rateAt(recipe, 'position', step, steps),
        sizeRate: recipe.sizeRate * rateAt(recipe, 'position', step, steps),
        shDecay: recipe.shDecay,
        opacityRate: rateAt(recipe, 'opacity', step, steps),
        scaleRate: rateAt(recipe, 'scale', step, steps),
        rotationRate: rateAt(recipe, 'rotation', step, steps),
        dcRate: rateAt(recipe, 'dc', step, steps),
        shRate: rateAt(recipe, 'sh', step, steps),
        logScaleRange: SCALE_RANGE.map((scale) => Math.log(scale * distance)),
        opacityPenalty: recipe.opacityPenalty,
        flatness: surface ? recipe.surface.flatness * reduction ** 2 : 0,
        dome,
        pullScale: 0.5 / Math.sqrt(scene.camera.width * scene.camera.height) / reduction ** 2,
        step: age,
      };
      const workgroups = splatWorkgroups(parameters.count);
      const poseGradients = recorder.scratch('pose gradients', 32 * workgroups);
      const state = { splatRecords: records, partDemands: demands, optimiser, screenGradients, planeGradients };
      const bindings = { ...projectionBindings(scene), ...state, poseGradients };
      parameters.pages.forEach((page, i) =>
        recorder.dispatch(adam, { ...bindings, ...page.bindings, ...moments[i] }, splatWorkgroups(page.count)),
      );
      if (refinesPoses) sumRows(recorder, poseGradients, workgroups, 2, poseTotals);
      recorder.free(poseGradients);
    },

    densify: (recorder, densification) =>
      densify(recorder, { parameters, records, moments, recipe, dome, region }, densification),
  };
}
