import type { Jobs } from './jobs.ts';
import { Changes, watch, type Watched } from './watch.ts';

export interface ReactionOptions extends Watched {
  readonly run: () => Promise<unknown> | void;
  /** Awaited before each run, while changes still gather. */
  readonly pace?: () => Promise<unknown>;
  /** Waits for the first change, where by default it also runs once at the start. */
  readonly lazy?: boolean;
}

/**
 * Work that runs again whenever its inputs change, so that nobody has to ask for it. Runs never overlap, and all changes
 * that come before a run starts share it. `idle` waits for the runs, and a failure becomes an alert.
 */
export class Reaction {
  readonly #jobs: Jobs;
  readonly #options: ReactionOptions;
  readonly #unwatch: () => void;
  #last: Promise<void> = Promise.resolve();
  #isWaiting = false;
  #isStopped = false;

  constructor(jobs: Jobs, options: ReactionOptions) {
    this.#jobs = jobs;
    this.#options = options;
    this.#unwatch = watch(options, () => this.#schedule());
    if (!options.lazy) this.#schedule();
  }

  /** Resolves when every change so far has been dealt with. */
  caughtUp(): Promise<void> {
    return this.#last;
  }

  /** A run that has begun goes on to its end. */
  stop(): void {
    this.#isStopped = true;
    this.#unwatch();
  }

  #schedule(): void {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    this.#last = this.#jobs.alertOnFailure(this.#run(this.#last));
  }

  async #run(previous: Promise<void>): Promise<void> {
    try {
      await previous;
      await this.#options.pace?.();
    } finally {
      this.#isWaiting = false;
    }
    if (!this.#isStopped) await this.#options.run();
  }
}

/** For a slider or a drag, which may be faster than `work`. Of the values that wait for it, only the latest counts. */
export function latestOnly<Value>(
  jobs: Jobs,
  work: (value: Value) => Promise<unknown>,
): { send(value: Value): void; caughtUp(): Promise<void> } {
  const sent = new Changes();
  let latest: Value;
  const reaction = new Reaction(jobs, { sources: [sent], lazy: true, run: () => work(latest) });
  return {
    send(value) {
      latest = value;
      sent.announce();
    },
    caughtUp: () => reaction.caughtUp(),
  };
}
