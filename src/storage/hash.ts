import pLimit from 'p-limit';
import type { HashWorker } from './hash.worker.ts';
import { sha256Of } from './sha256.ts';

/** `crypto.subtle` copies its input on the calling thread, which up to this size takes a few milliseconds. */
const MAX_HERE_BYTES = 16 << 20;

const known = new WeakMap<Blob, Promise<string>>();
const inTurn = pLimit(8);

const inWorker: HashWorker = async (blob, kind) => (await import('./hash-in-worker.ts')).hashInWorker(blob, kind);

/** The SHA-256 of a blob in lower-case hexadecimal, computed once and off the main thread. */
export function hashBlob(blob: Blob): Promise<string> {
  let hash = known.get(blob);
  if (!hash) {
    // A page that is not served securely has no `crypto.subtle`.
    const isHere = blob.size <= MAX_HERE_BYTES && 'subtle' in crypto;
    hash = isHere ? inTurn(async () => sha256Of(await blob.arrayBuffer())) : inWorker(blob, 'sha256');
    known.set(blob, hash);
    hash.catch(() => known.delete(blob));
  }
  return hash;
}

/** The checksum that a zip keeps for each file. */
export const crc32Of = async (blob: Blob): Promise<number> => parseInt(await inWorker(blob, 'crc32'), 16);
