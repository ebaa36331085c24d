import { Fft } from '../../engine/fft/fft.ts';
import { bytesOf } from '../../engine/fft/layout.ts';
import type { FftProblem } from '../../engine/fft/problem.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import type { Workbench } from '../workbench.ts';

/** Takes an array through the GPU's FFT, out of place and interleaved. */
export async function transformArray(
  workbench: Workbench,
  problem: FftProblem,
  bytes: ArrayBuffer,
): Promise<ArrayBuffer> {
  const { gpu } = await workbench.runtime.engine();
  const held = new HandleGroup();
  try {
    const fft = held.add(await Fft.prepare(gpu, problem));
    const size = bytesOf(fft.plan.problem.output, fft.plan.problem.precision);
    const input = held.add(gpu.memory.upload({ label: 'FFT input', owner: 'fft' }, new Uint8Array(bytes)));
    const output = held.add(gpu.memory.createBuffer({ label: 'FFT output', owner: 'fft', size }));
    gpu.submit('fft', (recorder) => fft.record(recorder, { input, output }));
    await gpu.memory.settled();
    return await gpu.read(output);
  } finally {
    held.release();
  }
}
