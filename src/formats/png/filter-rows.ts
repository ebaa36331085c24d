import { viewOf, type Bytes } from '../bytes/read.ts';

/** Each byte is stored as its difference from the mean of those to its left and above. */
const AVERAGE_FILTER = 3;

/** Whole rows of a picture, as RGBA. */
export interface PngRows {
  readonly rows: Uint8Array;
  /** The row before them, or zeros. */
  readonly above: Uint8Array;
  /** How many of each pixel's bytes are stored. */
  readonly channels: number;
}

/** It filters a pixel's four bytes as one word, and so writes one byte past a row without alpha. */
function filterRow(row: DataView, above: DataView, channels: number, filtered: DataView): void {
  filtered.setUint8(0, AVERAGE_FILTER);
  for (let at = 0, to = 1, left = 0, end = row.byteLength; at < end; at += 4, to += channels) {
    const up = above.getInt32(at, true);
    const mean = (left & up) + (((left ^ up) >>> 1) & 0x7f7f7f7f);
    left = row.getInt32(at, true);
    // With its top bit set for the subtraction, no byte borrows from the next.
    filtered.setInt32(to, ((left | 0x80808080) - (mean & 0x7f7f7f7f)) ^ ((left ^ ~mean) & 0x80808080), true);
  }
}

/** As a PNG compresses them. */
export function filterRows({ rows, above, channels }: PngRows): Bytes {
  const stride = 1 + (channels * above.length) / 4;
  const filtered = new Uint8Array((rows.length / above.length) * stride + 1);
  for (let at = 0, to = 0, last = viewOf(above); at < rows.length; at += above.length, to += stride) {
    const row = viewOf(rows.subarray(at, at + above.length));
    filterRow(row, last, channels, viewOf(filtered.subarray(to)));
    last = row;
  }
  return filtered.subarray(0, -1);
}
