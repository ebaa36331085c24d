/** As `Promise.all`, but a failure waits for the others, so that none of them can allocate after the clean-up. */
export async function allStopped<Result>(work: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
