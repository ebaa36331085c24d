/** Waits for a peer's worker to answer, fail or run out of time, and ends it. */
export async function answerOf<Answer>(worker: Worker, answer: Promise<Answer>, patienceMs: number): Promise<Answer> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stopped = new Promise<never>((_, reject) => {
    worker.addEventListener('error', ({ message }) => reject(new Error(message || 'it did not load')));
    timer = setTimeout(() => reject(new Error(`it took over ${patienceMs / 1000} s`)), patienceMs);
  });
  try {
    return await Promise.race([answer, stopped]);
  } finally {
    clearTimeout(timer);
    worker.terminate();
  }
}
