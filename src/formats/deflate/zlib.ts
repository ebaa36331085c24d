/** Streams in zlib's format. */
import type { Bytes } from '../bytes/read.ts';
import { LAST_BLOCK } from './join.ts';
import type { DeflatedPiece } from './piece.ts';

/** Deflate with a window of 32 kB. */
const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);
const ADLER_MODULUS = 65521;

export async function* deflateZlib(pieces: AsyncIterable<Bytes>): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new CompressionStream('deflate');
  const done: Uint8Array[] = [];
  const reading = readable.pipeTo(new WritableStream({ write: (bytes) => void done.push(bytes) }));
  const writer = writable.getWriter();
  for await (const piece of pieces) {
    await writer.write(piece);
    yield* done.splice(0);
  }
  await Promise.all([writer.close(), reading]);
  yield* done;
}

export interface ZlibPiece extends DeflatedPiece {
  /** Of the plain bytes. */
  readonly adler32: number;
}

/** One stream of pieces that were deflated side by side. */
export async function* joinZlib(pieces: AsyncIterable<ZlibPiece>): AsyncGenerator<Uint8Array> {
  // The checksum is the sum of the bytes, from 1, and the sum of that after each byte.
  let [sum, sumOfSums] = [1, 0];
  yield ZLIB_HEADER;
  for await (const { bytes, size, adler32 } of pieces) {
    sumOfSums = (sumOfSums + (adler32 >>> 16) + size * (sum + ADLER_MODULUS - 1)) % ADLER_MODULUS;
    sum = (sum + (adler32 & 0xffff) + ADLER_MODULUS - 1) % ADLER_MODULUS;
    yield bytes;
  }
  yield* [LAST_BLOCK, Uint8Array.of(sumOfSums >> 8, sumOfSums, sum >> 8, sum)];
}
