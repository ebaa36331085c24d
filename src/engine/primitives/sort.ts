import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { Tunable } from '../gpu/tuner.ts';
import { countBindings, limitOf, type Count, type Word } from './count.ts';

/** The key of an element that a sort with `kept` leaves out. */
export const DROPPED_KEY = 0xffffffff;

export interface SortArguments {
  /** u32s. Sorting overwrites them, and the values. */
  readonly keys: BufferHandle;
  /** u32s that travel with the keys. By default each key's index. */
  readonly values?: BufferHandle;
  readonly count: Count;
  /** How many low bits of the keys to sort by. By default all 32. */
  readonly bits?: number;
  /** Leaves out the elements whose key is `DROPPED_KEY`, and receives how many remain. Not in the count's buffer. */
  readonly kept?: Word;
}

/** Each is the caller's own buffer or the recorder's scratch, so copy what must outlive the submission. */
export interface Sorted {
  readonly keys: BufferHandle;
  readonly values: BufferHandle;
}

export type Sort = (recorder: Recorder, sort: SortArguments) => Sorted;

export interface SortShape {
  /** Rank with subgroup ballots rather than through workgroup memory. */
  readonly subgroups: boolean;
  readonly perThread: number;
}

const DIGIT_BITS = 8;
const TEAMS = 8;

export function sortShapes(gpu: Gpu): Tunable<SortShape> {
  const portable = [12, 8].map((perThread) => ({ subgroups: false, perThread }));
  const ballots = gpu.adapter.subgroupSize ? [{ subgroups: true, perThread: 8 }] : [];
  // Barriers cost a real GPU less than eight ballots do, and a software GPU far more.
  return {
    name: 'primitives/sort',
    candidates: gpu.adapter.software ? [...ballots, ...portable] : [...portable, ...ballots],
  };
}

/** A stable least-significant-digit radix sort of keys and values, in three dispatches per 8 bits. */
export async function prepareSort(gpu: Gpu, shape: SortShape = gpu.tuner.choice(sortShapes(gpu))): Promise<Sort> {
  const lanes = shape.subgroups ? Math.min(32, gpu.adapter.subgroupSize) : 32;
  const largestSubgroup = gpu.device.adapterInfo.subgroupMaxSize ?? 128;
  // A workgroup smaller than a subgroup would leave it partly empty.
  const workgroupSize = Math.max(TEAMS * lanes, shape.subgroups ? largestSubgroup : 0);
  const constants = { WORKGROUP_SIZE: `${workgroupSize}u`, PER_THREAD: `${shape.perThread}u`, LANES: `${lanes}u` };
  const variant = { SUBGROUPS: shape.subgroups, WHOLE_SUBGROUPS: lanes === largestSubgroup };
  const [countDigits, sumOffsets, scatter] = await Promise.all([
    gpu.kernels.compute({ name: 'primitives/sort_count', constants }),
    gpu.kernels.compute({ name: 'primitives/sort_offsets', constants }),
    gpu.kernels.compute({ name: 'primitives/sort_scatter', constants, conditions: variant }),
  ]);

  return (recorder, { keys, values, count, bits = 32, kept }) => {
    const limit = limitOf(count);
    const bytes = 4 * Math.max(1, limit);
    const blocks = Math.max(1, Math.ceil(limit / (workgroupSize * shape.perThread)));
    const passes = Math.ceil(bits / DIGIT_BITS);
    const digitBits = Math.ceil(bits / passes);
    const histograms = recorder.scratch('sort histograms', (4 * blocks) << digitBits);
    const digitTotals = recorder.scratch('sort digit totals', 4 << DIGIT_BITS);
    const unused = recorder.scratch('unused sort count', 4);
    let from: Sorted = { keys, values: values ?? recorder.scratch('sorted values', bytes) };
    let to: Sorted = { keys: recorder.scratch('sorted keys', bytes), values: recorder.scratch('sorted values', bytes) };
    const borrowed = [to.keys, to.values, ...(values ? [] : [from.values])];

    for (let pass = 0; pass < passes; pass++) {
      const drops = kept !== undefined && pass === 0;
      const hasValues = values !== undefined || pass > 0;
      const shift = pass * digitBits;
      const digits = 2 ** Math.min(digitBits, bits - shift);
      const bindings = {
        ...countBindings(kept && pass > 0 ? { ...kept, limit } : count, from.keys),
        ...from,
        sortPass: { shift, digitMask: digits - 1, drops, hasValues, rowLength: blocks, keptWord: kept?.index ?? 0 },
        histograms,
        digitTotals,
        sortedKeys: to.keys,
        sortedValues: to.values,
        kept: drops ? kept.buffer : unused,
      };
      recorder.dispatch(countDigits, bindings, blocks);
      recorder.dispatch(sumOffsets, bindings, digits);
      recorder.dispatch(scatter, bindings, blocks);
      [from, to] = [to, from];
    }
    recorder.free(
      histograms,
      digitTotals,
      unused,
      ...borrowed.filter((buffer) => buffer === to.keys || buffer === to.values),
    );
    return from;
  };
}
