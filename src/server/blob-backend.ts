import type { Readable } from 'node:stream';
import type { ByteRange } from './send-content.ts';

/** Where the share store keeps blobs. Every `hash` is 64 lower-case hex digits; the routes see to that. */
export interface BlobBackend {
  /** Undefined for a blob that is not here. */
  size(hash: string): Promise<number | undefined>;
  read(hash: string, range: ByteRange): Promise<Readable>;
  /** All or nothing: if `chunks` throws, even after its last chunk, no reader ever sees any of it. */
  write(hash: string, chunks: AsyncIterable<Uint8Array>): Promise<void>;
}
