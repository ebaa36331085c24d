/** The longest that the page is held up at a time, unless a single span takes longer. */
const TURN_MS = 25;

let turnStartMs = 0;

/** Lets the page draw and answer, if it has been waiting. A timer would be slowed to once a second in a hidden tab. */
export async function takeTurns(signal?: AbortSignal): Promise<void> {
  if (performance.now() - turnStartMs > TURN_MS) {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.addEventListener('message', resolve);
      port1.start();
      port2.postMessage(undefined);
    });
    port1.close();
    turnStartMs = performance.now();
  }
  signal?.throwIfAborted();
}

/**
 * Runs a long loop on the main thread, a span of items at a time. It suits a light pass over arrays that would take longer
 * to copy to a worker.
 */
export async function inSpans(
  count: number,
  signal: AbortSignal | undefined,
  work: (first: number, end: number) => void,
  span = 2 ** 14,
): Promise<void> {
  for (let first = 0; first < count; first += span) {
    work(first, Math.min(count, first + span));
    await takeTurns(signal);
  }
}

/** For work that is usually short: the function that it gives takes turns only once that work has run for long. */
export function turnsFromNow(): () => Promise<void> {
  const startMs = performance.now();
  return async () => (performance.now() - startMs > TURN_MS ? takeTurns() : undefined);
}
