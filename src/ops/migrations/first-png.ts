/**
 * The hash of the PNG that version 0.1.0 made of a picture. Stored files are named by it, so the bytes that are hashed here
 * must never change. Nothing is written this way any more: `formats/png` writes pictures.
 */
import { createAdler32, createSHA256 } from 'hash-wasm';
import { readBytes } from '../../formats/bytes/read.ts';
import { LAST_BLOCK } from '../../formats/deflate/join.ts';
import { chunk, PNG_SIGNATURE } from '../../formats/png/write.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';

const [PIECE_BYTES, CHUNK_BYTES] = [1 << 18, 1 << 20];
const [END_OF_BLOCK, SYMBOLS, MAX_CODE_BITS] = [256, 286, 15];
const [SHORTEST_RUN, LONGEST_RUN] = [6, 258];

/** Huffman's lengths. If one is too long, the counts are flattened and it starts again. */
function codeLengths(counts: readonly number[]): number[] {
  const lengths = counts.map(() => 0);
  const trees = counts.flatMap((count, symbol) => (count > 0 ? { count, symbols: [symbol] } : []));
  trees.sort((a, b) => b.count - a.count);
  while (trees.length > 1) {
    const [a, b] = trees.splice(-2);
    const joined = { count: a.count + b.count, symbols: a.symbols.concat(b.symbols) };
    for (const symbol of joined.symbols) lengths[symbol]++;
    trees.splice(trees.findLastIndex(({ count }) => count > joined.count) + 1, 0, joined);
  }
  return Math.max(...lengths) > MAX_CODE_BITS ? codeLengths(counts.map((count) => Math.ceil(count / 8))) : lengths;
}

/** The canonical codes of these lengths, with their bits in the order of writing. */
function codesOf(lengths: readonly number[]): Uint16Array {
  const codes = new Uint16Array(lengths.length);
  for (let bits = 1, next = 0; bits <= MAX_CODE_BITS; bits++, next *= 2)
    for (let symbol = lengths.indexOf(bits); symbol >= 0; symbol = lengths.indexOf(bits, symbol + 1), next++)
      for (let bit = 0; bit < bits; bit++) codes[symbol] |= ((next >> bit) & 1) << (bits - 1 - bit);
  return codes;
}

/** Gives each byte, and each run that repeats it, as a symbol with its further bits. A run's last bit is its distance. */
function visitSymbols(data: Uint8Array, visit: (symbol: number, extra: number, extraBits: number) => void): void {
  for (let at = 0; at < data.length;) {
    const byte = data[at++];
    visit(byte, 0, 0);
    let run = 0;
    while (run < LONGEST_RUN && data[at + run] === byte) run++;
    if (run < SHORTEST_RUN) continue;
    at += run;
    const bits = Math.max(0, 29 - Math.clz32(run - 3));
    if (run === LONGEST_RUN) visit(SYMBOLS - 1, 0, 1);
    else visit(END_OF_BLOCK + 1 + 4 * bits + ((run - 3) >> bits), (run - 3) & ((1 << bits) - 1), bits + 1);
  }
  visit(END_OF_BLOCK, 0, 0);
}

/** One block with its own code, and then an empty stored one. */
function deflated(data: Uint8Array): Uint8Array {
  const counts = Array.from({ length: SYMBOLS }, () => 0);
  visitSymbols(data, (symbol) => counts[symbol]++);
  const lengths = codeLengths(counts);
  const [codes, lengthCodes] = [codesOf(lengths), codesOf(Array.from({ length: 16 }, () => 4))];
  const bytes = new Uint8Array(3 * data.length + 256);
  const view = new DataView(bytes.buffer);
  let position = 0;
  const put = (bits: number, size: number): void => {
    view.setUint32(position >> 3, bytes[position >> 3] | (bits << (position & 7)), true);
    position += size;
  };
  put(0b100 | ((SYMBOLS - 257) << 3) | (15 << 13), 17);
  for (let i = 0; i < 19; i++) put(i < 3 ? 0 : 4, 3);
  for (const length of [...lengths, 1]) put(lengthCodes[length], 4);
  visitSymbols(data, (symbol, extra, bits) => put(codes[symbol] | (extra << lengths[symbol]), lengths[symbol] + bits));
  const end = (position + 3 + 7) >> 3;
  bytes.set([0, 0, 255, 255], end);
  return bytes.slice(0, end + 4);
}

/** Rows under PNG's average filter. */
function filtered({ width, pixels }: RasterImage, channels: number, firstRow: number, endRow: number): Uint8Array {
  const rows = new Uint8Array((endRow - firstRow) * (1 + channels * width));
  for (let y = firstRow, to = 0; y < endRow; y++) {
    rows[to++] = 3;
    for (let x = 0; x < width; x++)
      for (let channel = 0, at = 4 * (y * width + x); channel < channels; channel++, at++)
        rows[to++] = pixels[at] - (((x > 0 ? pixels[at - 4] : 0) + (y > 0 ? pixels[at - 4 * width] : 0)) >> 1);
  }
  return rows;
}

export async function firstPngHash(image: RasterImage): Promise<string> {
  const { width, height, pixels } = image;
  const channels = pixels.some((value, at) => (at & 3) === 3 && value < 255) ? 4 : 3;
  const [hash, checksum] = await Promise.all([createSHA256(), createAdler32()]);
  const add = async (type: string, pieces: readonly Uint8Array[]): Promise<void> =>
    void hash.update(await readBytes(await chunk(type, pieces)));
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 8, channels === 4 ? 6 : 2, 0, 0, 0);
  [width, height].forEach((side, index) => new DataView(header.buffer).setUint32(4 * index, side));
  hash.update(PNG_SIGNATURE);
  await add('IHDR', [header]);
  const pending: Uint8Array[] = [Uint8Array.of(0x78, 0x01)];
  for (let row = 0, rows = Math.ceil(PIECE_BYTES / (1 + channels * width)); row < height; row += rows) {
    const piece = filtered(image, channels, row, Math.min(height, row + rows));
    checksum.update(piece);
    pending.push(deflated(piece));
    if (pending.reduce((sum, { length }) => sum + length, 0) >= CHUNK_BYTES) await add('IDAT', pending.splice(0));
  }
  await add('IDAT', [...pending, LAST_BLOCK, checksum.digest('binary')]);
  await add('IEND', []);
  return hash.digest('hex');
}
