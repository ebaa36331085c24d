import { test } from '@playwright/test';
import { RUNS_ALL } from '../scripts/runs-all.ts';

/** For a test that takes long on a software GPU, and whose ground a quicker one also covers. Call it first. */
export function skipUnlessAll() {
  test.skip(!RUNS_ALL, 'needs TESSERA_ALL=1 or TESSERA_GPU=hardware');
}
