const pending = new Set<Promise<unknown>>();

/** Makes `idle` wait for `work`, however it ends. Work that is tracked must not itself wait for `idle`. */
export function trackWork<Result>(work: Promise<Result>): Promise<Result> {
  const forget = (): void => void pending.delete(work);
  pending.add(work);
  work.then(forget, forget);
  return work;
}

export const delay = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves when no job is running, the scene is saved, and the frame on screen is current. */
export async function idle(): Promise<void> {
  do {
    await Promise.allSettled(pending);
    // Whoever awaited that work gets a turn to start more.
    await delay(0);
  } while (pending.size > 0);
}
