const BEAT_MS = 10_000;

/** Runs `work`, and calls `beat` every few seconds until it ends, so that other servers can tell that it is alive. */
export async function withHeartbeat<T>(beat: () => Promise<unknown>, work: () => Promise<T>): Promise<T> {
  let beating: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    // A beat that fails is made up for by the next.
    beating ??= beat()
      .catch(() => undefined)
      .finally(() => (beating = undefined));
  }, BEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await beating;
  }
}
