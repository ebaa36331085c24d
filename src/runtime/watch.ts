import { createStore } from 'zustand/vanilla';

export interface Observable {
  subscribe(listener: () => void): () => void;
}

/** What something depends on. */
export interface Watched {
  readonly sources: readonly Observable[];
  /** The values of those sources that matter. Without it, every change does. */
  readonly inputs?: () => readonly unknown[];
}

export const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, at) => Object.is(item, b[at]));

/** Calls `listener` whenever one of the inputs has changed. Returns the function that stops it. */
export function watch({ sources, inputs }: Watched, listener: () => void): () => void {
  let seen = inputs?.();
  const check = (): void => {
    const [before, now] = [seen, inputs?.()];
    seen = now;
    if (!before || !now || !sameItems(before, now)) listener();
  };
  const subscriptions = sources.map((source) => source.subscribe(check));
  return () => subscriptions.forEach((unsubscribe) => unsubscribe());
}

/** Tells of changes to something that no store holds, such as what is on the GPU. */
export class Changes implements Observable {
  readonly #count = createStore(() => 0);
  readonly subscribe = this.#count.subscribe;

  /** How many there have been. It serves as an input. */
  get count(): number {
    return this.#count.getState();
  }

  readonly announce = (): void => this.#count.setState((count) => count + 1);
}
