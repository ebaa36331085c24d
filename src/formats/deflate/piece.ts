/**
 * Deflates one piece of a longer stream. SPZ, 3MF and PNG each need a single stream, and `CompressionStream` cannot end a
 * piece without ending the stream. fflate can, so this is the one place that uses it.
 */
import { Deflate } from 'fflate';
import { crc32 } from 'hash-wasm';
import { concatenate, type Bytes } from '../bytes/read.ts';

export interface DeflatedPiece {
  /** Whole blocks, of which none is marked as the last. */
  readonly bytes: Bytes;
  /** Both are of the plain bytes. */
  readonly size: number;
  readonly crc32: number;
}

export async function deflatePiece(plain: Uint8Array): Promise<DeflatedPiece> {
  let bytes = new Uint8Array(0);
  const deflate = new Deflate({ level: 3 }, (blocks) => (bytes = concatenate(bytes, blocks.slice())));
  deflate.push(plain);
  deflate.flush(true);
  return { bytes, size: plain.length, crc32: parseInt(await crc32(plain), 16) };
}
