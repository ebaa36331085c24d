import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';

/** Where the sums of a table's columns are added, counted in quads of floats. */
export interface Totals {
  readonly buffer: BufferHandle;
  readonly first: number;
}

/** Adds up a table of quads, column by column. */
export type SumRows = (recorder: Recorder, cells: BufferHandle, rows: number, columns: number, totals: Totals) => void;

export async function prepareSumRows(gpu: Gpu): Promise<SumRows> {
  const kernel = await gpu.kernels.compute({ name: 'fit/sum_rows' });
  return (recorder, cells, rows, columns, { buffer: totals, first: firstTotal }) =>
    recorder.dispatch(kernel, { table: { rows, columns, firstTotal }, cells, totals }, columns);
}
