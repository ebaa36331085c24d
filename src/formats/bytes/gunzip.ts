import { refuse } from '../format-error.ts';
import { CHUNK_BYTES, readBytes, type Bytes } from './read.ts';

/** A decompressor inflates all that it is given before anyone can stop it, and deflate grows up to 1,032 times. */
const FEED_BYTES = 32 << 10;

/** Inflates as the pieces are asked for, and checks the checksum at the end. `onRead` is given the share consumed. */
export async function* gunzip(
  blob: Blob,
  onRead?: (share: number) => void,
  format: 'gzip' | 'deflate' = 'gzip',
): AsyncGenerator<Bytes> {
  const { readable, writable } = new DecompressionStream(format);
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  let fed = 0;
  let readFailure: unknown;
  const feed = async (): Promise<void> => {
    while (fed < blob.size) {
      const chunk = await readBytes(blob, fed, fed === 0 ? FEED_BYTES : CHUNK_BYTES).catch(async (error: unknown) => {
        readFailure = error;
        await writer.abort(error);
        throw error;
      });
      for (let at = 0; at < chunk.length; at += FEED_BYTES) await writer.write(chunk.subarray(at, at + FEED_BYTES));
      fed += chunk.length;
    }
    await writer.close();
  };
  // Whatever stops the feeding also fails the reader, or comes from its being cancelled.
  feed().catch(() => undefined);
  try {
    for (;;) {
      const piece = await reader.read().catch(() => {
        if (readFailure) throw readFailure;
        return refuse('its compressed data is damaged or cut off');
      });
      if (piece.done) return;
      onRead?.(fed / blob.size);
      yield piece.value as Bytes;
    }
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
