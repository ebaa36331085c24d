import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import { timeRuns, type Measurement, type Workload } from './workload.ts';

/** Several times any GPU's cache, and within WebGPU's default limit on a buffer. */
const COPIED_BYTES = 2 ** 28;
const MARK = Uint32Array.of(0x7e55e4a);

/** A plain copy from buffer to buffer: the pace that memory-bound work is held against. */
export async function measureCopy(gpu: Gpu): Promise<Measurement & { readonly movedBytes: number }> {
  const held = new HandleGroup();
  try {
    const size = gpu.adapter.software ? COPIED_BYTES / 8 : COPIED_BYTES;
    const [from, to] = ['from', 'to'].map((label) =>
      held.add(gpu.memory.createBuffer({ label, owner: 'bench', size })),
    );
    gpu.device.queue.writeBuffer(from.raw, size - 4, MARK);
    const timing = await timeRuns(gpu, (recorder) => recorder.copy(from, to, size));
    if (new Uint32Array(await gpu.read(to, 4, size - 4))[0] !== MARK[0]) throw new Error('the copy is incomplete');
    return {
      ...timing,
      movedBytes: 2 * size,
      check: `its last word arrived, at ${((2e-6 * size) / timing.ms).toFixed(0)} GB/s`,
    };
  } finally {
    held.release();
  }
}

export const BANDWIDTH_WORKLOADS: readonly Workload[] = [{ name: 'memory/copy', run: measureCopy }];
