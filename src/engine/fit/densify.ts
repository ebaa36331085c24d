import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareCompact } from '../primitives/scan.ts';
import { prepareSort } from '../primitives/sort.ts';
import { splatWorkgroups } from './differentiable.ts';
import { parameterBytes, type SplatParameters } from './parameters.ts';
import type { Recipe } from './recipe.ts';

export interface Densification {
  /** How many slots are in use afterwards. */
  readonly count: number;
  readonly age: number;
  /** How many steps it takes for every photo to be seen. */
  readonly passSteps: number;
}

interface Trained {
  readonly parameters: SplatParameters;
  readonly records: BufferHandle;
  /** Adam's, for each page. */
  readonly moments: readonly Bindings[];
  readonly recipe: Recipe;
  /** The sky's centre, as stored, and its radius. */
  readonly dome: readonly number[];
  /** Where splats may be split, as stored. */
  readonly region: { readonly regionMin: readonly number[]; readonly regionMax: readonly number[] };
}

/** Prunes and splits. Resolves to how many splats there then are. */
export type Densify = (recorder: Recorder, trained: Trained, densification: Densification) => Promise<number>;

/** A splat is pruned when it has not been blended for this many passes over the photos. */
const PATIENT_PASSES = 3;

export async function prepareDensify(gpu: Gpu): Promise<Densify> {
  const entries = ['appraise', 'condemn', 'judge', 'split', 'settle'];
  const [[appraise, condemn, judge, split, settle], sort, compact] = await Promise.all([
    Promise.all(entries.map((entry) => gpu.kernels.compute({ name: 'fit/densify', entry }))),
    prepareSort(gpu),
    prepareCompact(gpu),
  ]);

  return async (recorder, { parameters, records, moments, recipe, dome, region }, { count, age, passSteps }) => {
    recorder.stage('densify');
    const mostSplits = Math.min(Math.ceil(count / 2), parameters.ranges[0].count);
    const densifying = {
      ...recipe.densify,
      ...region,
      dome,
      used: count,
      usedBefore: parameters.count,
      mostSplits,
      step: age,
      passSteps,
      staleBefore: age - PATIENT_PASSES * passSteps,
    };
    parameters.count = count;
    const [keys, isVacant, vacancies] = ['split keys', 'vacant flags', 'vacancies'].map((label) =>
      recorder.scratch(label, 4 * count),
    );
    const tallies = recorder.scratch('split tallies', 16);
    const halves = recorder.scratch('second halves', parameterBytes(parameters.shDegree) * mostSplits);
    const bindings = { densifying, records, keys, isVacant, vacancies, tallies, halves };
    const sorted = (index: number): BufferHandle =>
      sort(recorder, { keys, count, bits: 16, kept: { buffer: tallies, index } }).values;
    const onPages = (kernel: Kernel, more: Bindings, threads?: number): void =>
      parameters.pages.forEach((page, i) => {
        const ofPage = { ...bindings, ...more, ...page.bindings, ...moments[i] };
        recorder.dispatch(kernel, ofPage, page.count && splatWorkgroups(threads ?? page.count));
      });

    if (recipe.densify.prunedShare > 0) {
      recorder.dispatch(appraise, bindings, splatWorkgroups(count));
      recorder.dispatch(condemn, { ...bindings, ranked: sorted(2) }, splatWorkgroups(count));
    }
    onPages(judge, {});
    const parents = sorted(0);
    compact(recorder, { input: isVacant, output: vacancies, count, total: { buffer: tallies, index: 1 } });
    onPages(split, { ranked: parents }, mostSplits);
    onPages(settle, {}, mostSplits);
    const [wanting, vacant] = new Uint32Array(await recorder.read(tallies, 8));
    return count - vacant + Math.min(wanting, vacant, mostSplits);
  };
}
