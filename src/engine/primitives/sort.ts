import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { Tunable } from '../gpu/tuner.ts';
import { countBindings, limitOf, type Count, type Word } from './count.ts';

/** The key of an element that a sort with `kept` leaves out. */
export const DROPPED_KEY = 0xffffffff;

export interface SortArguments {
  /** u32s. Sorting overwrites them, and the values. */
  readonly keys: BufferHandle;
  /** Leaves `keys` as they are, for one more scratch buffer. */
  readonly sparesKeys?: boolean;
  /** u32s that travel with the keys. By default each key's index. */
  readonly values?: BufferHandle;
  readonly count: Count;
  /** How many low bits of the keys to sort by. By default all 32. */
  readonly bits?: number;
  /** Leaves out the elements whose key is `DROPPED_KEY`, and receives how many remain. Not in the count's buffer. */
  readonly kept?: Word;
  /** Times its three kernels apart, and not as part of the caller's stage. */
  readonly ownStages?: boolean;
}

/** Each is the caller's own buffer or the recorder's scratch, so copy what must outlive the submission. */
export interface Sorted {
  readonly keys: BufferHandle;
  readonly values: BufferHandle;
}

export type Sort = (recorder: Recorder, sort: SortArguments) => Sorted;

export interface SortShape {
  /**
   * How a block's keys find their order: through workgroup memory, by subgroup ballots, by ballots in
   * subgroups known to have 32 threads, or one by one in one thread.
   */
  readonly ranking: 'memory' | 'ballots' | 'wide' | 'serial';
  readonly perThread: number;
}

interface PassKernels {
  readonly kernels: readonly Kernel[];
  readonly keysPerBlock: number;
  readonly blocksPerWorkgroup: number;
}

const DIGIT_BITS = 8;
const TEAMS = 8;

const WIDE_WORKGROUP_SIZE = 512;

function hasWideSubgroups({ adapter, device: { adapterInfo, limits } }: Gpu): boolean {
  const hasRoom =
    limits.maxComputeInvocationsPerWorkgroup >= WIDE_WORKGROUP_SIZE && limits.maxComputeWorkgroupStorageSize >= 32_768;
  return hasRoom && adapter.subgroupSize === 32 && adapterInfo.subgroupMaxSize === 32;
}

export function sortShapes(gpu: Gpu): Tunable<SortShape> {
  const candidates: SortShape[] = [
    { ranking: 'memory', perThread: 12 },
    { ranking: 'memory', perThread: 8 },
  ];
  if (gpu.adapter.subgroupSize) candidates.push({ ranking: 'ballots', perThread: 8 });
  if (hasWideSubgroups(gpu)) candidates.unshift({ ranking: 'wide', perThread: 11 });
  if (gpu.adapter.software) candidates.unshift({ ranking: 'serial', perThread: 2048 });
  return { name: 'primitives/sort', candidates };
}

async function compileSerial(gpu: Gpu, { perThread }: SortShape): Promise<PassKernels> {
  const constants = { WORKGROUP_SIZE: '1u', PER_THREAD: `${perThread}u` };
  const kernels = ['countDigits', 'sumOffsets', 'scatter'].map((entry) =>
    gpu.kernels.compute({ name: 'primitives/sort_serial', entry, constants }),
  );
  return { kernels: await Promise.all(kernels), keysPerBlock: perThread, blocksPerWorkgroup: 4 };
}

async function compileWide(gpu: Gpu, { perThread }: SortShape): Promise<PassKernels> {
  const constants = { WORKGROUP_SIZE: `${WIDE_WORKGROUP_SIZE}u`, PER_THREAD: `${perThread}u` };
  const kernels = ['sort_count', 'sort_offsets', 'sort_scatter_wide'].map((name) =>
    gpu.kernels.compute({ name: `primitives/${name}`, constants }),
  );
  return { kernels: await Promise.all(kernels), keysPerBlock: WIDE_WORKGROUP_SIZE * perThread, blocksPerWorkgroup: 1 };
}

async function compileParallel(gpu: Gpu, { ranking, perThread }: SortShape): Promise<PassKernels> {
  const ballots = ranking === 'ballots';
  const lanes = ballots ? Math.min(32, gpu.adapter.subgroupSize) : 32;
  const largestSubgroup = gpu.device.adapterInfo.subgroupMaxSize ?? 128;
  // A workgroup smaller than a subgroup would leave it partly empty.
  const workgroupSize = Math.max(TEAMS * lanes, ballots ? largestSubgroup : 0);
  const constants = { WORKGROUP_SIZE: `${workgroupSize}u`, PER_THREAD: `${perThread}u`, LANES: `${lanes}u` };
  const conditions = { SUBGROUPS: ballots, WHOLE_SUBGROUPS: lanes === largestSubgroup };
  const kernels = await Promise.all([
    gpu.kernels.compute({ name: 'primitives/sort_count', constants }),
    gpu.kernels.compute({ name: 'primitives/sort_offsets', constants }),
    gpu.kernels.compute({ name: 'primitives/sort_scatter', constants, conditions }),
  ]);
  return { kernels, keysPerBlock: workgroupSize * perThread, blocksPerWorkgroup: 1 };
}

/** A stable least-significant-digit radix sort of keys and values, in three dispatches per 8 bits. */
export async function prepareSort(gpu: Gpu, shape: SortShape = gpu.tuner.choice(sortShapes(gpu))): Promise<Sort> {
  const compile = { serial: compileSerial, wide: compileWide, memory: compileParallel, ballots: compileParallel }[
    shape.ranking
  ];
  const { kernels, keysPerBlock, blocksPerWorkgroup } = await compile(gpu, shape);
  const [countDigits, sumOffsets, scatter] = kernels;

  return (recorder, { keys, sparesKeys, values, count, bits = 32, kept, ownStages }) => {
    const limit = limitOf(count);
    const bytes = 4 * Math.max(1, limit);
    const blocks = Math.max(1, Math.ceil(limit / keysPerBlock));
    const workgroups = Math.ceil(blocks / blocksPerWorkgroup);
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
      if (ownStages) recorder.stage('count');
      recorder.dispatch(countDigits, bindings, workgroups);
      if (ownStages) recorder.stage('sum');
      recorder.dispatch(sumOffsets, bindings, digits);
      if (ownStages) recorder.stage('scatter');
      recorder.dispatch(scatter, bindings, workgroups);
      [from, to] = [to, from];
      if (sparesKeys && pass === 0) {
        to = { ...to, keys: recorder.scratch('sorted keys', bytes) };
        borrowed.push(to.keys);
      }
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
