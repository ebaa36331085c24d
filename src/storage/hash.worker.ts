import { expose } from 'comlink';
import { createCRC32, createSHA256, type IHasher } from 'hash-wasm';
import pLimit from 'p-limit';

const HASHERS = { sha256: createSHA256, crc32: createCRC32 };
type Kind = keyof typeof HASHERS;

/** Each hasher has a Wasm memory, and a page may have only about 125 of those. So a few hashers serve all files. */
const inTurn = pLimit(8);
const spare: Record<Kind, IHasher[]> = { sha256: [], crc32: [] };

/** `crypto.subtle` is several times faster, but needs the whole file in one buffer. So it takes files up to this size, one at a time. */
const MAX_WHOLE_BYTES = 256 << 20;
const wholeInTurn = pLimit(1);

async function sha256OfWhole(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest('SHA-256', await blob.arrayBuffer()));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** In hexadecimal. */
function digest(blob: Blob, kind: Kind): Promise<string> {
  // A page that is not served securely has no `crypto.subtle`.
  if (kind === 'sha256' && blob.size > 1 << 20 && blob.size <= MAX_WHOLE_BYTES && isSecureContext)
    return wholeInTurn(sha256OfWhole, blob);
  return inTurn(async () => {
    const hasher = (spare[kind].pop() ?? (await HASHERS[kind]())).init();
    try {
      const reader = blob.stream().getReader();
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) hasher.update(piece.value);
      return hasher.digest('hex');
    } finally {
      spare[kind].push(hasher);
    }
  });
}

export type HashWorker = typeof digest;

expose(digest);
