import { formatCount, formatDuration } from '../../formats/limits.ts';
import { flowProgress } from '../terminal.ts';

/** The time left is guessed from at least this much work. */
const LEAST_MS = 2000;

/** The progress of a whole flow, and its time left. */
export class FlowProgress {
  readonly #doing: string;
  #plan = { steps: 1, weight: 1 };
  #doneSteps = 0;
  #doneWeight = 0;
  /** The work of this run. Steps that an earlier run finished say nothing of the pace. */
  #workedWeight = 0;
  #startMs: number | undefined;

  constructor(doing: string) {
    this.#doing = doing;
  }

  /** `weight` is the sum of the steps' weights, which tell how long each takes beside the others. */
  plan(steps: number, weight = steps): void {
    this.#plan = { steps, weight };
  }

  /** Follows one step. Its work calls the function that it is given with the share that is done. */
  async follow<Result>(weight: number, work: (onShare: (share: number) => void) => Promise<Result>): Promise<Result> {
    let done: number | undefined;
    const reach = (share: number): void => {
      const more = weight * Math.max(0, share - (done ?? 0));
      this.#doneWeight += more;
      if (done !== undefined) this.#workedWeight += more;
      done = Math.max(share, done ?? 0);
    };
    try {
      return await work((share) => {
        this.#startMs ??= Date.now();
        reach(share);
        this.#show();
      });
    } finally {
      reach(1);
      this.#doneSteps++;
      this.#show();
    }
  }

  #show(): void {
    const { steps, weight } = this.#plan;
    const ms = Date.now() - (this.#startMs ?? Date.now());
    const seconds = (ms / 1000 / this.#workedWeight) * Math.max(0, weight - this.#doneWeight);
    const left = ms >= LEAST_MS && this.#workedWeight > 0 ? `, ${formatDuration(seconds)} left` : '';
    const percent = Math.min(100, Math.floor((100 * this.#doneWeight) / weight + 1e-6));
    flowProgress(`${this.#doing}: ${formatCount(this.#doneSteps)} of ${formatCount(steps)} steps, ${percent}%${left}`);
  }
}
