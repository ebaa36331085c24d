/** The table at the end of a LAZ file, which lets it be read a chunk at a time. laz-perf only reads it from a whole file. */
import { readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkHolds } from '../limits.ts';
import type { Records } from '../points/records.ts';
import { IntegerDecoder } from './integer-decoder.ts';

export interface Chunk {
  readonly start: number;
  readonly bytes: number;
  readonly points: number;
}

/** As a chunk size, this says that the table gives each chunk's own. */
const VARIABLE = 0xffffffff;
const DAMAGED = 'its table of chunks is damaged';

async function readOffset(blob: Blob, at: number): Promise<number> {
  checkHolds(blob.size, at + 8);
  return Number(viewOf(await readBytes(blob, at, 8)).getBigInt64(0, true));
}

export async function readChunkTable(blob: Blob, records: Records, chunkSize: number): Promise<Chunk[]> {
  let start = records.start + 8;
  let tableAt = await readOffset(blob, records.start);
  // A writer that cannot go back in its output puts the table's place last.
  if (tableAt === -1) tableAt = await readOffset(blob, blob.size - 8);
  if (tableAt < start) refuse('it was not written to its end: its table of chunks is missing');
  checkHolds(blob.size, tableAt + 8);
  const chunkCount = viewOf(await readBytes(blob, tableAt + 4, 4)).getUint32(0, true);
  if (chunkCount > tableAt - start) refuse(DAMAGED);

  const numbers = new IntegerDecoder(await readBytes(blob, tableAt + 8, 16 * (chunkCount + 1)));
  const chunks: Chunk[] = [];
  let [left, points, bytes] = [records.count, 0, 0];
  for (let i = 0; i < chunkCount && left > 0; i++, start += bytes) {
    points = chunkSize === VARIABLE ? numbers.next(points, 0) : Math.min(chunkSize, left);
    bytes = numbers.next(bytes, 1);
    if (points < 0 || points > left || bytes < 0 || start + bytes > tableAt) refuse(DAMAGED);
    if (points > 0) chunks.push({ start, bytes, points });
    left -= points;
  }
  if (left > 0) refuse('its header promises more points than its chunks hold');
  return chunks;
}
