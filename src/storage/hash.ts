import { wrap } from 'comlink';
import type { HashWorker } from './hash.worker.ts';

const known = new WeakMap<Blob, Promise<string>>();
let hashInWorker: HashWorker | undefined;

function startWorker(): HashWorker {
  const worker = new Worker(new URL('./hash.worker.ts', import.meta.url), { type: 'module' });
  const remote = wrap<HashWorker>(worker);
  // A worker whose script never loads answers nothing, and its callers would wait for ever.
  const broken = new Promise<never>((_, reject) => {
    worker.addEventListener('error', () => {
      hashInWorker = undefined;
      reject(new Error('the hashing worker could not start'));
    });
  });
  return (blob, kind) => Promise.race([remote(blob, kind), broken]);
}

/** The SHA-256 of a blob in lower-case hexadecimal, computed once and off the main thread. */
export function hashBlob(blob: Blob): Promise<string> {
  let hash = known.get(blob);
  if (!hash) {
    hashInWorker ??= startWorker();
    hash = hashInWorker(blob, 'sha256');
    known.set(blob, hash);
    hash.catch(() => known.delete(blob));
  }
  return hash;
}

/** The checksum that a zip keeps for each file. */
export async function crc32Of(blob: Blob): Promise<number> {
  hashInWorker ??= startWorker();
  return parseInt(await hashInWorker(blob, 'crc32'), 16);
}
