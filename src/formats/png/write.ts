import { crc32 } from 'hash-wasm';
import type { RasterImage, Size } from '../../geometry/pictures/raster-image.ts';
import type { Bytes } from '../bytes/read.ts';
import { deflateZlib, joinZlib } from '../deflate/zlib.ts';
import { ALONE, inOrder, type Team } from '../team/team.ts';
import { filterRows, type PngRows } from './filter-rows.ts';

export const PNG_SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
export const RGBA_COLOR_TYPE = 6;
const RGB_COLOR_TYPE = 2;
const PIECE_BYTES = 1 << 19;
const CHUNK_BYTES = 1 << 20;
/** A worker takes about as long to start as so many pixels take to compress. */
const PIXELS_PER_WORKER = 1 << 19;

export interface PngHeader extends Size {
  readonly hasAlpha: boolean;
  /** By keyword, in ASCII. */
  readonly text?: Readonly<Record<string, string>>;
}

const lengthOf = (pieces: readonly Uint8Array[]): number => pieces.reduce((sum, piece) => sum + piece.length, 0);

export async function chunk(type: string, pieces: readonly Uint8Array[]): Promise<Blob> {
  const bytes = new Uint8Array(12 + lengthOf(pieces));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, bytes.length - 12);
  let at = 4;
  for (const piece of [new TextEncoder().encode(type), ...pieces]) {
    bytes.set(piece, at);
    at += piece.length;
  }
  view.setUint32(at, parseInt(await crc32(bytes.subarray(4, at)), 16));
  return new Blob([bytes]);
}

function headerChunks({ width, height, hasAlpha, text = {} }: PngHeader): Promise<Blob[]> {
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, width);
  header.setUint32(4, height);
  header.setUint8(8, 8);
  header.setUint8(9, hasAlpha ? RGBA_COLOR_TYPE : RGB_COLOR_TYPE);
  return Promise.all([
    chunk('IHDR', [new Uint8Array(header.buffer)]),
    ...Object.entries(text).map((entry) => chunk('tEXt', [new TextEncoder().encode(entry.join('\0'))])),
  ]);
}

/** Runs of whole rows of RGBA bytes, from the top. */
type Bands = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Each piece has arrays of its own. */
async function* piecesOf({ width, hasAlpha }: PngHeader, bands: Bands): AsyncGenerator<PngRows> {
  const [rowBytes, channels] = [4 * width, hasAlpha ? 4 : 3];
  const pieceBytes = rowBytes * Math.ceil(PIECE_BYTES / (channels * width));
  let last = new Uint8Array(rowBytes);
  for await (const band of bands) {
    for (let at = 0; at < band.length; at += pieceBytes) {
      const [above, rows] = [last, new Uint8Array(band.subarray(at, at + pieceBytes))];
      last = rows.slice(-rowBytes);
      yield { rows, above, channels };
    }
  }
}

async function* filtered(pieces: AsyncIterable<PngRows>): AsyncGenerator<Bytes> {
  for await (const piece of pieces) yield filterRows(piece);
}

/** Holds one band at a time, and the file as a blob, which a browser may keep on disk. A team shares the compression. */
export async function writePngBands(header: PngHeader, bands: Bands, team: Team = ALONE): Promise<Blob> {
  const hired = team.hire((header.width * header.height) / PIXELS_PER_WORKER);
  const chunks = await headerChunks(header);
  const pending: Uint8Array[] = [];
  const pieces = piecesOf(header, bands);
  const stream = hired === ALONE ? deflateZlib(filtered(pieces)) : joinZlib(inOrder(hired, 'pngRows', pieces));
  for await (const bytes of stream) {
    pending.push(bytes);
    if (lengthOf(pending) >= CHUNK_BYTES) chunks.push(await chunk('IDAT', pending.splice(0)));
  }
  chunks.push(await chunk('IDAT', pending), await chunk('IEND', []));
  return new Blob([PNG_SIGNATURE, ...chunks], { type: 'image/png' });
}

/** Keeps every byte, which a canvas does not: it premultiplies, and so loses the colour under low alpha. */
export function writePng({ width, height, pixels }: RasterImage, team: Team = ALONE): Promise<Blob> {
  let hasAlpha = false;
  for (let at = 3; at < pixels.length && !hasAlpha; at += 4) hasAlpha = pixels[at] < 255;
  return writePngBands({ width, height, hasAlpha }, [pixels], team);
}
