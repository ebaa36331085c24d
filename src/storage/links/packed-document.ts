import type { SceneDocument } from '../../scene/document.ts';
import { parseDocument } from '../../scene/parse.ts';
import { LinkError } from './errors.ts';

/** Several times a scene of 10,000 nodes. Deflate can expand a thousandfold, so reading stops here. */
export const MAX_DOCUMENT_BYTES = 32 * 2 ** 20;

/** Browsers inflate a whole chunk before the reader can object, so the chunks are small. */
const INFLATE_CHUNK_BYTES = 4096;

const tooLarge = (): LinkError =>
  new LinkError(`A link's scene document may hold ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB, and this one is larger.`);

export const damagedLink = (): LinkError =>
  new LinkError('This link is damaged or cut short. Copy the whole of it again.');

/** The document as JSON in zlib's format, whose checksum tells a link that was mangled on its way. */
export async function packDocument(document: SceneDocument): Promise<Uint8Array<ArrayBuffer>> {
  const json = new Blob([JSON.stringify(document)]);
  if (json.size > MAX_DOCUMENT_BYTES) throw tooLarge();
  return new Uint8Array(await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer());
}

/** Its name in the store. Small enough to hash in one piece, which Node and browsers do alike. */
export async function hashPacked(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', packed));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Inflates and validates untrusted bytes. */
export async function unpackDocument(packed: Uint8Array<ArrayBuffer>): Promise<SceneDocument> {
  let json: unknown;
  try {
    json = JSON.parse(await inflateText(packed));
  } catch (error) {
    throw error instanceof LinkError ? error : damagedLink();
  }
  return parseDocument(json);
}

function inflateText(packed: Uint8Array<ArrayBuffer>): Promise<string> {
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
      if (inflated <= MAX_DOCUMENT_BYTES) controller.enqueue(chunk);
      else controller.error(tooLarge());
    },
  });
  // A Response hides why its stream failed.
  return new Response(chunks.pipeThrough(new DecompressionStream('deflate')).pipeThrough(cap))
    .text()
    .catch((error: unknown) => Promise.reject(inflated > MAX_DOCUMENT_BYTES ? tooLarge() : error));
}
