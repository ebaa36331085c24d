import { delay } from '../delay.ts';

/** Of each frame's time on the page's thread. */
const SLICE_MS = 2;
/** The camera counts as moving for this long after it last did. */
const MOVING_MS = 100;

/** While the camera moves, spreads the uploads of pictures over the frames, so that none of those is late. */
export class UploadPace {
  #movedAtMs = -Infinity;
  #spentMs = 0;
  readonly #waiting: (() => void)[] = [];

  /** Call it straight after each frame is submitted, which is when the page has the most time. */
  noteFrame(hasMoved: boolean): void {
    if (hasMoved) this.#movedAtMs = performance.now();
    this.#spentMs = 0;
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** Runs `upload` once a frame has time for it. */
  readonly inTime = async <Result>(upload: () => Result): Promise<Result> => {
    while (this.#spentMs >= SLICE_MS && performance.now() - this.#movedAtMs < MOVING_MS) {
      await Promise.race([new Promise<void>((wake) => this.#waiting.push(wake)), delay(MOVING_MS)]);
    }
    const startMs = performance.now();
    try {
      return upload();
    } finally {
      // The GPU's process pays for each too, however little the page does.
      this.#spentMs += Math.max(performance.now() - startMs, SLICE_MS / 3);
    }
  };
}
