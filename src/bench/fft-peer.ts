import { wrap } from 'comlink';
import { hasButterflies } from '../engine/fft/factors.ts';
import { relativeL2Error } from '../engine/fft/reference-dft.ts';
import { messageOf } from '../formats/format-error.ts';
import type { TimePeer } from './fft-peer.worker.ts';
import { answerOf } from './peer-worker.ts';
import type { PeerResult } from './workload.ts';

const NAME = '@jax-js/jax';
const PATIENCE_MS = 20_000;
/** It takes its twiddles from the shader's `sin`, so this asks only that it computes a DFT. */
const MAX_ERROR = 1e-2;

/** The peer's time for the same batch of transforms, checked at the same bins; or why it has none. */
export async function measurePeer(
  values: Float32Array,
  shape: number[],
  bins: readonly number[],
  expected: readonly number[],
): Promise<PeerResult> {
  // It sums a large prime by the definition, in one dispatch that takes over half a second even on an H100.
  if (navigator.userAgent.includes('Windows') && !shape.slice(1).every(hasButterflies)) {
    return { name: NAME, failure: 'not run, since Windows resets a GPU that is busy for 2 s' };
  }
  const worker = new Worker(new URL('./fft-peer.worker.ts', import.meta.url), { type: 'module' });
  try {
    const result = await answerOf(worker, wrap<TimePeer>(worker)(values, shape, bins), PATIENCE_MS);
    const error = relativeL2Error(result.bins, expected);
    if (!(error < MAX_ERROR)) throw new Error(`its transform is wrong (relative error ${error.toExponential(1)})`);
    return { name: NAME, ms: result.ms, error };
  } catch (error) {
    return { name: NAME, failure: messageOf(error).split('\n')[0] };
  }
}
