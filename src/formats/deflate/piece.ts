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

export interface PlainPiece {
  readonly plain: Uint8Array;
  /** Searches longer for matches. On the SH of splats that saves 5%, and takes four times as long. */
  readonly isThorough?: boolean;
}

export async function deflatePiece({ plain, isThorough }: PlainPiece): Promise<DeflatedPiece> {
  let bytes = new Uint8Array(0);
  const deflate = new Deflate({ level: isThorough ? 8 : 3 }, (blocks) => (bytes = concatenate(bytes, blocks.slice())));
  deflate.push(plain);
  deflate.flush(true);
  return { bytes, size: plain.length, crc32: parseInt(await crc32(plain), 16) };
}
