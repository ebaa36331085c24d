import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import { timeRuns } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

/** Several times any GPU's cache. */
const COPIED_BYTES = 2 ** 28;
/** As in `shaders/gpu/copy.wesl`. */
const BYTES_PER_WORKGROUP = 16 * 256;
const MARK = Uint32Array.of(0x7e55e4a);

/** The pace that memory-bound work is held against. It is a kernel, since a copy command can be three times as slow. */
export async function measureCopy(gpu: Gpu): Promise<Measurement & { readonly movedBytes: number }> {
  const held = new HandleGroup();
  try {
    const size = gpu.adapter.software ? COPIED_BYTES / 8 : Math.min(COPIED_BYTES, gpu.memory.maxBindingSize);
    const kernel = await gpu.kernels.compute({ name: 'gpu/copy' });
    const [from, to] = ['from', 'to'].map((label) =>
      held.add(gpu.memory.createBuffer({ label, owner: 'bench', size })),
    );
    gpu.device.queue.writeBuffer(from.raw, size - 4, MARK);
    const timing = await timeRuns(gpu, (recorder) => {
      recorder.stage('copy');
      recorder.dispatch(kernel, { original: from, copied: to }, Math.ceil(size / BYTES_PER_WORKGROUP));
    });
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
