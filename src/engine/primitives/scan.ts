import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { countBindings, limitOf, type Count, type Word } from './count.ts';

export interface ScanArguments {
  readonly input: BufferHandle;
  /** Not the input's buffer. Words past the result are left alone. */
  readonly output: BufferHandle;
  readonly count: Count;
  /** Receives the sum of all, or how many were kept. It is in none of the other buffers, the count's included. */
  readonly total?: Word;
}

export type Scan = (recorder: Recorder, scan: ScanArguments) => void;

const WORKGROUP_SIZE = 256;
const PER_THREAD = 8;

async function prepare(gpu: Gpu, compact: boolean): Promise<Scan> {
  const constants = { WORKGROUP_SIZE: `${WORKGROUP_SIZE}u`, PER_THREAD: `${PER_THREAD}u` };
  const [sumBlocks, scanBlockSums, scanBlocks] = await Promise.all(
    ['sumBlocks', 'scanBlockSums', 'scanBlocks'].map((entry) =>
      gpu.kernels.compute({ name: 'primitives/scan', entry, constants, conditions: { COMPACT: compact } }),
    ),
  );
  return (recorder, { input, output, count, total }) => {
    const blocks = Math.ceil(limitOf(count) / (WORKGROUP_SIZE * PER_THREAD));
    const blockSums = recorder.scratch('scan block sums', 4 * (blocks + 1));
    const totals = total?.buffer ?? recorder.scratch('unused scan total', 4);
    const bindings = { ...countBindings(count, input), input, output, blockSums, totals, totalWord: total?.index ?? 0 };
    recorder.dispatch(sumBlocks, bindings, blocks);
    recorder.dispatch(scanBlockSums, bindings, 1);
    recorder.dispatch(scanBlocks, bindings, blocks);
    recorder.free(blockSums);
    if (!total) recorder.free(totals);
  };
}

/** The exclusive prefix sum of u32s, wrapping at 2^32. */
export const prepareScan = (gpu: Gpu): Promise<Scan> => prepare(gpu, false);

/** Lists, in ascending order, the indices of the u32s that are not zero. */
export const prepareCompact = (gpu: Gpu): Promise<Scan> => prepare(gpu, true);
