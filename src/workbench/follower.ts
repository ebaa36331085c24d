import { alertOnFailure } from './jobs.ts';

/**
 * Keeps something in step with changing state. Runs never overlap, and all requests that come before a run starts
 * share it. `idle` waits for the runs, and a failure becomes an alert.
 */
export class Follower {
  readonly #catchUp: () => Promise<void>;
  readonly #pace: (() => Promise<void>) | undefined;
  #last: Promise<void> = Promise.resolve();
  #waiting = false;

  /** `pace` is awaited before each run, while requests still gather. */
  constructor(catchUp: () => Promise<void>, pace?: () => Promise<void>) {
    this.#catchUp = catchUp;
    this.#pace = pace;
  }

  request(): void {
    if (this.#waiting) return;
    this.#waiting = true;
    this.#last = alertOnFailure(this.#run(this.#last));
  }

  /** Resolves when every request so far has been served. */
  caughtUp(): Promise<void> {
    return this.#last;
  }

  async #run(previous: Promise<void>): Promise<void> {
    try {
      await previous;
      await this.#pace?.();
    } finally {
      this.#waiting = false;
    }
    await this.#catchUp();
  }
}
