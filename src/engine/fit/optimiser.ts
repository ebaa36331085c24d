import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareCompact } from '../primitives/scan.ts';
import { prepareSort } from '../primitives/sort.ts';
import { projectionBindings, splatWorkgroups, type FitScene } from './differentiable.ts';
import type { SplatParameters } from './parameters.ts';
import { rateAt, type Recipe } from './recipe.ts';

export interface Update {
  readonly scene: FitScene;
  readonly screenGradients: BufferHandle;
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

export interface Densification {
  /** How many slots are in use afterwards. */
  readonly count: number;
  readonly age: number;
  /** A splat that no view has blended for this many steps is pruned. */
  readonly patience: number;
}

export interface Optimiser {
  /** The backward pass of projection, fused with Adam. */
  update(recorder: Recorder, update: Update): void;
  /** Prunes and splits. Resolves to how many splats there then are. */
  densify(recorder: Recorder, densification: Densification): Promise<number>;
}

/** The range of a splat's standard deviations, in viewing distances. */
const SCALE_RANGE = [1e-7, 1e3];

/** Its state goes into `handles`. */
export async function prepareOptimiser(
  gpu: Gpu,
  handles: HandleGroup,
  parameters: SplatParameters,
  recipe: Recipe,
  distance: number,
): Promise<Optimiser> {
  const [adam, judge, split, sort, compact] = await Promise.all([
    gpu.kernels.compute({ name: 'fit/project_backward', conditions: { ADAM: true } }),
    gpu.kernels.compute({ name: 'fit/densify', entry: 'judge' }),
    gpu.kernels.compute({ name: 'fit/densify', entry: 'split' }),
    prepareSort(gpu),
    prepareCompact(gpu),
  ]);
  const size = judge.struct('Record').size * parameters.capacity;
  const records = handles.add(gpu.memory.createBuffer({ label: 'splat records', owner: 'fit', size }));
  const moments = {
    firstMoments: handles.add(parameters.createLike('first moments')),
    secondMoments: handles.add(parameters.createLike('second moments')),
  };

  return {
    update(recorder, { scene, screenGradients, age, step, steps, demands, ...parts }) {
      recorder.stage('update');
      const optimiser = {
        ...parts,
        positionRate: distance * rateAt(recipe, 'position', step, steps),
        opacityRate: rateAt(recipe, 'opacity', step, steps),
        scaleRate: rateAt(recipe, 'scale', step, steps),
        rotationRate: rateAt(recipe, 'rotation', step, steps),
        dcRate: rateAt(recipe, 'dc', step, steps),
        shRate: rateAt(recipe, 'sh', step, steps),
        logScaleRange: SCALE_RANGE.map((scale) => Math.log(scale * distance)),
        opacityPenalty: recipe.opacityPenalty,
        pullScale: 0.5 / Math.sqrt(scene.camera.width * scene.camera.height),
        step: age,
      };
      const state = { ...moments, splatRecords: records, partDemands: demands, optimiser, screenGradients };
      recorder.dispatch(adam, { ...projectionBindings(scene), ...state }, splatWorkgroups(parameters.count));
    },

    async densify(recorder, { count, age, patience }) {
      recorder.stage('densify');
      const { minOpacity, minPull } = recipe;
      const densifying = { minOpacity, minPull, step: age, staleBefore: age - patience, usedBefore: parameters.count };
      parameters.count = count;
      const [keys, isVacant, vacancies] = ['split keys', 'vacant flags', 'vacancies'].map((label) =>
        recorder.scratch(label, 4 * count),
      );
      const tallies = recorder.scratch('split tallies', 8);
      const bindings = { ...parameters.bindings, ...moments, densifying, records, keys, isVacant, vacancies, tallies };
      recorder.dispatch(judge, bindings, splatWorkgroups(count));
      const { values: parents } = sort(recorder, { keys, count, bits: 16, kept: { buffer: tallies, index: 0 } });
      compact(recorder, { input: isVacant, output: vacancies, count, total: { buffer: tallies, index: 1 } });
      recorder.dispatch(split, { ...bindings, parents }, splatWorkgroups(count));
      const [wanting, vacant] = new Uint32Array(await recorder.read(tallies, 8));
      return count - vacant + Math.min(wanting, vacant);
    },
  };
}
