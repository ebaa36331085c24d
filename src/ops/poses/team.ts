import { wrap, type Remote } from 'comlink';
import type { PoseTasks } from './poses.worker.ts';

const MAX_WORKERS = 10;

interface Member {
  readonly worker: Worker;
  readonly tasks: Remote<PoseTasks>;
  waiting: number;
}

/**
 * The workers of one search for poses. The shared pool does not serve here: its tasks report only a number, and it
 * runs few at once because each may hold a whole scene.
 */
export class PoseTeam {
  readonly #members: Member[];
  /** Rejects once the team is cancelled or broken. */
  readonly #stopped: Promise<never>;

  constructor(signal: AbortSignal) {
    const length = Math.max(1, Math.min(MAX_WORKERS, navigator.hardwareConcurrency - 1));
    this.#members = Array.from({ length }, () => {
      const worker = new Worker(new URL('./poses.worker.ts', import.meta.url), {
        type: 'module',
        name: 'tessera-poses',
      });
      return { worker, tasks: wrap<PoseTasks>(worker), waiting: 0 };
    });
    this.#stopped = new Promise((_, reject) => {
      if (signal.aborted) reject(signal.reason);
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      for (const { worker } of this.#members)
        worker.addEventListener('error', () => reject(new Error('a worker could not be started; reload the page')));
    });
    this.#stopped.catch(() => undefined);
  }

  /** Gives work to the worker that has least. It may be awaited late: its failure is not reported as unhandled. */
  run<Result>(work: (tasks: Remote<PoseTasks>) => Promise<Result>): Promise<Result> {
    const member = this.#members.reduce((a, b) => (b.waiting < a.waiting ? b : a));
    member.waiting++;
    const result = Promise.race([this.#stopped, work(member.tasks)]);
    const done = (): number => member.waiting--;
    result.then(done, done);
    return result;
  }

  /** Ends the workers, whatever they are doing. */
  release(): void {
    for (const { worker } of this.#members) worker.terminate();
  }
}
