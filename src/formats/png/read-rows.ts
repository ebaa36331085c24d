/** Reads a PNG row by row, as `merge` needs: a poster's parts are too large to hold at once. */
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { gunzip } from '../bytes/gunzip.ts';
import { byteString, readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkHolds } from '../limits.ts';
import { PNG_SIGNATURE, RGBA_COLOR_TYPE } from './write.ts';

export interface PngFile extends Size {
  /** By keyword. */
  readonly text: ReadonlyMap<string, string>;
  /** RGBA bytes from the top. It refuses a file that stores anything else. */
  rows(): AsyncGenerator<Uint8Array, void>;
}

const MAX_TEXT_BYTES = 4096;
const MAX_CHUNKS = 1 << 18;

function paeth(left: number, above: number, corner: number): number {
  const [fromLeft, fromAbove] = [Math.abs(above - corner), Math.abs(left - corner)];
  const fromCorner = Math.abs(left + above - 2 * corner);
  return fromLeft <= fromAbove && fromLeft <= fromCorner ? left : fromAbove <= fromCorner ? above : corner;
}

/** By filter type. */
const PREDICTORS: readonly (typeof paeth)[] = [
  () => 0,
  (left) => left,
  (_, above) => above,
  (left, above) => (left + above) >> 1,
  paeth,
];

function unfilter(stored: Uint8Array, above: Uint8Array): Uint8Array {
  const predict = PREDICTORS[stored[0]] ?? refuse('its compressed data is damaged');
  const row = stored.slice(1);
  for (let at = 0; at < 4; at++) row[at] += predict(0, above[at], 0);
  for (let at = 4; at < row.length; at++) row[at] += predict(row[at - 4], above[at], above[at - 4]);
  return row;
}

async function* rowsOf(deflated: Blob, { width, height }: Size): AsyncGenerator<Uint8Array, void> {
  const stored = new Uint8Array(1 + 4 * width);
  let row: Uint8Array = new Uint8Array(4 * width);
  let [filled, rows] = [0, 0];
  for await (const piece of gunzip(deflated, undefined, 'deflate')) {
    for (let at = 0; at < piece.length;) {
      const taken = piece.subarray(at, at + stored.length - filled);
      stored.set(taken, filled);
      [at, filled] = [at + taken.length, (filled + taken.length) % stored.length];
      if (filled > 0) continue;
      if (++rows > height) refuse('it holds more rows than its header says');
      row = unfilter(stored, row);
      if (rows < height) yield row;
    }
  }
  if (rows < height) refuse('it holds fewer rows than its header says');
  // Only now has the checksum been compared.
  yield row;
}

export async function openPng(blob: Blob): Promise<PngFile> {
  const start = await readBytes(blob, 0, 33);
  if (start.length < 33 || !byteString(start).startsWith(byteString(PNG_SIGNATURE))) refuse('it is not a PNG');
  const size = { width: viewOf(start).getUint32(16), height: viewOf(start).getUint32(20) };
  const isPlainRgba = start[24] === 8 && start[25] === RGBA_COLOR_TYPE && start[28] === 0;
  const [text, data] = [new Map<string, string>(), [] as Blob[]];
  for (let at = start.length, type = '', chunks = 0; type !== 'IEND'; chunks++) {
    if (chunks === MAX_CHUNKS) refuse(`it has over ${MAX_CHUNKS} chunks`);
    checkHolds(blob.size, at + 12);
    const head = await readBytes(blob, at, 8);
    const length = viewOf(head).getUint32(0);
    type = byteString(head.subarray(4));
    if (type === 'IDAT') data.push(blob.slice(at + 8, at + 8 + length));
    if (type === 'tEXt' && length <= MAX_TEXT_BYTES) {
      const [keyword, value = ''] = byteString(await readBytes(blob, at + 8, length)).split('\0');
      text.set(keyword, value);
    }
    at += 12 + length;
  }
  const rows: PngFile['rows'] = () =>
    isPlainRgba ? rowsOf(new Blob(data), size) : refuse('it has been converted from plain 8-bit RGBA');
  return { ...size, text, rows };
}
