import type { Panorama } from '../../geometry/looks/panorama.ts';
import { byteString, readBytes, type Bytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import { checkPanoramaSize, panoramaFor } from './shrink.ts';

const MAX_HEADER_BYTES = 65_536;
const CUT_OFF = 'it is cut off before its last row';

interface Header {
  readonly width: number;
  readonly height: number;
  readonly fromBottom: boolean;
  readonly fromRight: boolean;
  readonly bytes: number;
}

function readHeader(bytes: Bytes): Header {
  const text = byteString(bytes.subarray(0, MAX_HEADER_BYTES));
  if (!text.startsWith('#?')) refuse('it is not a Radiance HDR picture, nor an OpenEXR one');
  const end = /\n\r?\n(.*)\r?\n/.exec(text) ?? refuse('its header has no end');
  const format = /^FORMAT=(.*)/m.exec(text.slice(0, end.index))?.[1].trim() ?? '32-bit_rle_rgbe';
  if (format !== '32-bit_rle_rgbe') refuse(`its pixels are ${quote(format)}; Tessera reads RGBE`);
  const size = /^([-+])Y +(\d+) +([-+])X +(\d+) *$/.exec(end[1]);
  if (!size) refuse(`it gives its size as ${quote(end[1])}, not as rows and then columns ("-Y 512 +X 1024")`);
  const [height, width] = [Number(size[2]), Number(size[4])];
  checkPanoramaSize({ width, height });
  return { width, height, fromBottom: size[1] === '+', fromRight: size[3] === '-', bytes: end.index + end[0].length };
}

/** A row whose four channels are each run-length coded. Returns where it ends. */
function readCodedRow(bytes: Bytes, start: number, row: Bytes): number {
  let at = start;
  for (let channel = 0; channel < 4; channel++) {
    for (let to = channel; to < row.length;) {
      const code = bytes[at++] ?? refuse(CUT_OFF);
      const [count, step] = code > 128 ? [code - 128, 0] : [code, 1];
      if (count === 0 || to + 4 * (count - 1) >= row.length) refuse('a run of its pixels does not fit its row');
      for (let i = 0; i < count; i++, to += 4) row[to] = bytes[at + step * i];
      at += step ? count : 1;
    }
  }
  return at;
}

/** A row of whole pixels, where (1, 1, 1, n) repeats the one before. Returns where it ends. */
function readPlainRow(bytes: Bytes, start: number, row: Bytes): number {
  let at = start;
  for (let to = 0, repeats = 1; to < row.length; at += 4) {
    if (at + 4 > bytes.length) refuse(CUT_OFF);
    if (to > 0 && bytes[at] === 1 && bytes[at + 1] === 1 && bytes[at + 2] === 1) {
      const end = to + 4 * repeats * bytes[at + 3];
      if (!(end <= row.length)) refuse('a run of its pixels does not fit its row');
      for (; to < end; to++) row[to] = row[to - 4];
      repeats *= 256;
    } else {
      for (let channel = 0; channel < 4; channel++) row[to++] = bytes[at + channel];
      repeats = 1;
    }
  }
  return at;
}

/** Reads a Radiance RGBE picture as a panorama. */
export async function readHdr(blob: Blob): Promise<Panorama> {
  const bytes = await readBytes(blob);
  const stored = readHeader(bytes);
  const { panorama, addRow } = panoramaFor(stored);
  const light = new Float32Array(3 * stored.width);
  const row = new Uint8Array(4 * stored.width);
  const scales = Array.from({ length: 256 }, (_, exponent) => (exponent === 0 ? 0 : 2 ** (exponent - 136)));
  for (let line = 0, at = stored.bytes; line < stored.height; line++) {
    const coded = bytes[at] === 2 && bytes[at + 1] === 2 && 256 * bytes[at + 2] + bytes[at + 3] === stored.width;
    at = coded ? readCodedRow(bytes, at + 4, row) : readPlainRow(bytes, at, row);
    if (at > bytes.length) refuse(CUT_OFF);
    for (let column = 0; column < stored.width; column++) {
      const x = stored.fromRight ? stored.width - 1 - column : column;
      for (let c = 0; c < 3; c++) light[3 * x + c] = scales[row[4 * column + 3]] * row[4 * column + c];
    }
    addRow(stored.fromBottom ? stored.height - 1 - line : line, light);
  }
  return panorama;
}
