import { test } from '@playwright/test';

export const RUNS_ALL = process.env.TESSERA_GPU === 'hardware' || Boolean(process.env.TESSERA_ALL);

/** For a test that takes long on a software GPU, and whose ground a quicker one also covers. Call it first. */
export function skipUnlessAll() {
  test.skip(!RUNS_ALL, 'needs TESSERA_ALL=1 or TESSERA_GPU=hardware');
}
