/** Times @jax-js/jax. In a worker, its device, its errors and its memory end with the measurement. */
import { blockUntilReady, defaultDevice, getWebGPUDevice, init, numpy as np } from '@jax-js/jax';
import { expose } from 'comlink';
import { measureBatches, median } from '../engine/gpu/measure.ts';

const BATCH_MS = 50;
const SAMPLES = 5;
const HELD_BYTES = 2 ** 31;

/** Also returns the chosen bins of its result, interleaved. */
async function timePeer(
  values: Float32Array,
  shape: number[],
  bins: readonly number[],
): Promise<{ ms: number; bins: number[] }> {
  if (!(await init('webgpu')).includes('webgpu')) throw new Error('it found no WebGPU device');
  defaultDevice('webgpu');
  const device = getWebGPUDevice();
  let failure: string | undefined;
  device.addEventListener('uncapturederror', ({ error }) => (failure ??= error.message));

  const [real, imag] = [0, 1].map((part) => {
    const planar = new Float32Array(values.length / 2);
    for (let i = 0; i < planar.length; i++) planar[i] = values[2 * i + part];
    return np.array(planar, { shape });
  });
  const axes = [...shape.keys()].slice(1);
  const transform = (): { real: np.Array; imag: np.Array } => np.fft.fftn({ real: real.ref, imag: imag.ref }, axes);
  const runBatch = async (runs: number): Promise<() => void> => {
    const results = await blockUntilReady(Array.from({ length: runs }, transform));
    await device.queue.onSubmittedWorkDone();
    return () => results.flatMap((result) => [result.real, result.imag]).forEach((part) => part.dispose());
  };

  const first = transform();
  const parts = [await first.real.data(), await first.imag.data()];
  // Its arrays are lazy, so a batch holds all of its results at once.
  const maxRuns = Math.floor(HELD_BYTES / values.byteLength);
  const times = await measureBatches(runBatch, { samples: SAMPLES, batchMs: BATCH_MS, maxRuns });
  if (failure) throw new Error(failure);
  return { ms: median(times), bins: bins.flatMap((bin) => parts.map((part) => part[bin])) };
}

export type TimePeer = typeof timePeer;

expose(timePeer);
