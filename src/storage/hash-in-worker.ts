import { wrap } from 'comlink';
import type { HashWorker } from './hash.worker.ts';

let running: HashWorker | undefined;

function startWorker(): HashWorker {
  const worker = new Worker(new URL('./hash.worker.ts', import.meta.url), { type: 'module' });
  const remote = wrap<HashWorker>(worker);
  // A worker whose script never loads answers nothing, and its callers would wait for ever.
  const broken = new Promise<never>((_, reject) => {
    worker.addEventListener('error', () => {
      running = undefined;
      reject(new Error('the hashing worker could not start'));
    });
  });
  return (blob, kind) => Promise.race([remote(blob, kind), broken]);
}

export const hashInWorker: HashWorker = (blob, kind) => (running ??= startWorker())(blob, kind);
