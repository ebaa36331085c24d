import { expose } from 'comlink';
import { createCRC32, createSHA256, type IHasher } from 'hash-wasm';
import pLimit from 'p-limit';

const HASHERS = { sha256: createSHA256, crc32: createCRC32 };
type Kind = keyof typeof HASHERS;

/** Each hasher has a Wasm memory, and a page may have only about 125 of those. So a few hashers serve all files. */
const inTurn = pLimit(8);
const spare: Record<Kind, IHasher[]> = { sha256: [], crc32: [] };

/** In hexadecimal. `crypto.subtle` needs the whole file in one buffer; this streams it. */
function digest(blob: Blob, kind: Kind): Promise<string> {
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
