/** Joins pieces that were deflated side by side into one stream. */
import type { Bytes } from '../bytes/read.ts';
import type { Spool } from '../bytes/spool.ts';
import type { DeflatedPiece } from './piece.ts';

/** Each piece starts without a dictionary, which costs under 1% at this size. */
export const DEFLATE_PIECE_BYTES = 1 << 20;
/** An empty block that is marked as the last. */
export const LAST_BLOCK = Uint8Array.of(3, 0);
/** Deflate, with no name, date or system. */
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

/** A CRC is a polynomial with x^0 in its top bit. This is the product of two, modulo that of CRC-32. */
function multiply(a: number, b: number): number {
  let product = 0;
  for (; a !== 0; a <<= 1, b = (b >>> 1) ^ (b & 1 ? 0xedb88320 : 0)) if (a < 0) product ^= b;
  return product;
}

/** The checksum of some bytes followed by a piece's. Each further byte multiplies the first checksum by x^8. */
function extendCrc(before: number, { crc32, size }: DeflatedPiece): number {
  let shifted = before | 0;
  for (let left = size, power = 1 << 23; left > 0; left >>>= 1, power = multiply(power, power))
    if (left & 1) shifted = multiply(shifted, power);
  return (shifted ^ crc32) >>> 0;
}

export interface Deflated extends Omit<DeflatedPiece, 'bytes'> {
  readonly blob: Blob;
}

/** `onPiece` is given the number of pieces so far. */
export async function joinDeflated(
  pieces: AsyncIterable<DeflatedPiece>,
  spool: Spool,
  onPiece?: (done: number) => void,
): Promise<Deflated> {
  let [size, crc32, done] = [0, 0, 0];
  for await (const piece of pieces) {
    await spool.add(piece.bytes);
    [size, crc32, done] = [size + piece.size, extendCrc(crc32, piece), done + 1];
    onPiece?.(done);
  }
  await spool.add(LAST_BLOCK);
  return { blob: await spool.close(), size, crc32 };
}

export const asGzip = ({ blob, crc32, size }: Deflated): (Blob | Bytes | Uint32Array<ArrayBuffer>)[] => [
  GZIP_HEADER,
  blob,
  Uint32Array.of(crc32, size),
];
