/**
 * Quantised files have at most 256 different SH values, and most are near zero. Their rows are Rice-coded, without
 * loss, to about a third of the size. `shaders/splats/coded_sh.wesl` reads the words, which are:
 *
 * - The values as half floats, two to a word, the commonest first. A value's rank is its place among these.
 * - For each 13 rows, where the first starts in the bits, and the lengths of 12 in a byte each, all in pairs of bits.
 * - The bits. A row is k in 3 bits, then for each value: as many zeros as its rank >> k, a one, and the k low bits.
 */

export const SH_TABLE_WORDS = 128;
export const SH_ROWS_PER_GROUP = 13;
/** So that a value's code always lies within one word's worth of bits. */
const MAX_ZEROS = 23;
const MAX_K = 7;

/** Rows of `stride` half floats, of which the first `width` count. */
export interface ShRows {
  readonly halves: Uint16Array;
  readonly width: number;
  readonly stride: number;
}

/** Nothing if there are too many, which a file of floats shows within its first rows. */
function commonestFirst({ halves, width, stride }: ShRows): number[] | undefined {
  const counts = new Uint32Array(1 << 16);
  const found: number[] = [];
  for (let first = 0; first < halves.length; first += stride) {
    for (let i = first; i < first + width; i++) if (counts[halves[i]]++ === 0) found.push(halves[i]);
    if (found.length > 2 * SH_TABLE_WORDS) return undefined;
  }
  return found.sort((a, b) => counts[b] - counts[a]);
}

/** The k that makes a row shortest. Its length is convex in k, so the search walks from the last row's. */
function bestK(ranks: Uint8Array, start: number): number {
  let largest = 0;
  for (let i = 0; i < ranks.length; i++) largest = Math.max(largest, ranks[i]);
  const bitsWith = (k: number): number => {
    let bits = k * ranks.length;
    for (let i = 0; i < ranks.length; i++) bits += ranks[i] >> k;
    return bits;
  };
  let least = 0;
  while (largest >> least > MAX_ZEROS) least++;
  let k = Math.max(start, least);
  let bits = bitsWith(k);
  for (const step of [-1, 1]) {
    for (let next; k + step >= least && k + step <= MAX_K && (next = bitsWith(k + step)) < bits; k += step) bits = next;
  }
  return k;
}

/** Nothing, unless the rows have few enough different values. */
export function codeSh(rows: ShRows): Uint32Array<ArrayBuffer> | undefined {
  const table = commonestFirst(rows);
  if (!table) return undefined;
  const { halves, width, stride } = rows;
  const rankOf = new Uint8Array(1 << 16);
  table.forEach((half, rank) => (rankOf[half] = rank));

  const count = halves.length / stride;
  const firstWord = SH_TABLE_WORDS + 4 * Math.ceil(count / SH_ROWS_PER_GROUP);
  // No row is longer than with the largest k, which takes 9 bits a value at most.
  const words = new Uint32Array(firstWord + Math.ceil((count * (4 + 9 * width)) / 32) + 2);
  new Uint16Array(words.buffer).set(table);
  const ranks = new Uint8Array(width);
  let position = 0;
  const put = (bits: number): void => {
    words[firstWord + (position >>> 5)] |= bits << (position & 31);
    words[firstWord + (position >>> 5) + 1] |= (bits >>> 1) >>> (31 - (position & 31));
  };
  for (let row = 0, k = 0; row < count; row++) {
    for (let i = 0; i < width; i++) ranks[i] = rankOf[halves[row * stride + i]];
    const start = position;
    put((k = bestK(ranks, k)));
    position += 3;
    for (let i = 0; i < width; i++) {
      position += ranks[i] >> k;
      put(1 | ((ranks[i] & ((1 << k) - 1)) << 1));
      position += 1 + k;
    }
    position += position & 1;
    const [group, inGroup] = [SH_TABLE_WORDS + 4 * Math.floor(row / SH_ROWS_PER_GROUP), row % SH_ROWS_PER_GROUP];
    if (inGroup === 0) words[group] = start / 2;
    if (inGroup < 12) words[group + 1 + (inGroup >> 2)] |= ((position - start) / 2) << (8 * (inGroup & 3));
  }
  return words.slice(0, firstWord + (position >>> 5) + 2);
}
