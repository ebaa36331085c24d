/** Decides how many tasks run at once. Each may hold a whole scene, so memory sets the limit as much as cores do. */

const MAX_SCENES = 4;
/** What a task counts for that reads one part of a scene. */
const PART_OF_A_SCENE = 0.5;

interface Waiter {
  readonly scenes: number;
  readonly enter: () => void;
}

/** Places are given out in the order in which they were asked for. */
export class Places {
  readonly #maxTasks: number;
  readonly #waiting = new Set<Waiter>();
  #tasks = 0;
  #scenes = 0;

  constructor(cores: number) {
    this.#maxTasks = Math.max(2, cores - 1);
  }

  /** How many tasks hold a place. */
  get taken(): number {
    return this.#tasks;
  }

  get partsAtOnce(): number {
    return Math.min(this.#maxTasks, MAX_SCENES / PART_OF_A_SCENE);
  }

  /** Resolves once the caller holds a place, with the function that gives it back. */
  take(isPart: boolean, signal?: AbortSignal): Promise<() => void> {
    const scenes = isPart ? PART_OF_A_SCENE : 1;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        this.#waiting.delete(waiter);
        reject(signal?.reason);
        this.#admit();
      };
      const giveBack = (): void => {
        this.#tasks--;
        this.#scenes -= scenes;
        this.#admit();
      };
      const enter = (): void => {
        signal?.removeEventListener('abort', giveUp);
        resolve(giveBack);
      };
      const waiter = { scenes, enter };
      signal?.throwIfAborted();
      signal?.addEventListener('abort', giveUp, { once: true });
      this.#waiting.add(waiter);
      this.#admit();
    });
  }

  #admit(): void {
    for (const waiter of this.#waiting) {
      if (this.#tasks >= this.#maxTasks || this.#scenes + waiter.scenes > MAX_SCENES) return;
      this.#waiting.delete(waiter);
      this.#tasks++;
      this.#scenes += waiter.scenes;
      waiter.enter();
    }
  }
}
