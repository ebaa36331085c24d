import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from './gpu.ts';
import type { Recorder } from './recorder.ts';

export interface SlicedWork extends WorkControl {
  readonly label: string;
  /** How many items there are: triangles, bricks, rows. */
  readonly total: number;
  /** A number of items that the slowest GPU finishes well within a second. */
  readonly firstSlice: number;
}

/** Windows resets a GPU that is busy for 2 s, and the desktop stutters long before. */
const TARGET_MS = 50;
const MAX_GROWTH = 8;

export function nextSliceSize(size: number, elapsedMs: number): number {
  return Math.max(1, Math.floor(size * Math.min(MAX_GROWTH, TARGET_MS / elapsedMs)));
}

/** Runs work over a range of items in submissions sized by measuring them. Throws the signal's reason on cancel. */
export async function submitSliced(
  gpu: Gpu,
  { label, total, firstSlice, signal, onProgress }: SlicedWork,
  record: (recorder: Recorder, first: number, count: number) => void,
): Promise<void> {
  for (let first = 0, size = firstSlice; first < total;) {
    signal?.throwIfAborted();
    const count = Math.min(size, total - first);
    const start = performance.now();
    gpu.submit(label, (recorder) => record(recorder, first, count));
    await gpu.finished();
    // The floor keeps a busy or slow GPU, where even an empty submission takes long, from shrinking slices to nothing.
    size = Math.max(Math.ceil(firstSlice / MAX_GROWTH), nextSliceSize(count, performance.now() - start));
    first += count;
    onProgress?.(first / total);
  }
  signal?.throwIfAborted();
}
