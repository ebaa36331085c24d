import { damagedLink, LinkError } from './errors.ts';

/** Several times a scene of 10,000 nodes. Deflate can expand a thousandfold, so reading stops here. */
export const MAX_INFLATED_BYTES = 32 * 2 ** 20;

/** Browsers inflate a whole chunk before the reader can object, so the chunks are small. */
const INFLATE_CHUNK_BYTES = 4096;

const tooLarge = (): LinkError =>
  new LinkError(`A link may hold ${MAX_INFLATED_BYTES / 2 ** 20} MiB when unpacked, and this one is larger.`);

/** In zlib's format, whose checksum tells a link that was mangled on its way. */
export async function deflate(content: Blob): Promise<Uint8Array<ArrayBuffer>> {
  if (content.size > MAX_INFLATED_BYTES) throw tooLarge();
  return new Uint8Array(
    await new Response(content.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer(),
  );
}

/** For untrusted bytes. */
export async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> {
  let read = 0;
  let inflated = 0;
  const chunks = new ReadableStream<BufferSource>({
    pull(controller) {
      if (read >= packed.length) return controller.close();
      controller.enqueue(packed.subarray(read, read + INFLATE_CHUNK_BYTES));
      read += INFLATE_CHUNK_BYTES;
    },
  });
  const cap = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      inflated += chunk.length;
      if (inflated <= MAX_INFLATED_BYTES) controller.enqueue(chunk);
      else controller.error(tooLarge());
    },
  });
  try {
    return await new Response(chunks.pipeThrough(new DecompressionStream('deflate')).pipeThrough(cap)).arrayBuffer();
  } catch {
    // A Response hides why its stream failed.
    throw inflated > MAX_INFLATED_BYTES ? tooLarge() : damagedLink();
  }
}
