import { test } from '@playwright/test';

/** For a test that takes long on a software GPU, and whose ground a quicker one also covers. Call it first. */
export function skipUnlessAll() {
  const wanted = process.env.TESSERA_GPU === 'hardware' || Boolean(process.env.TESSERA_ALL);
  test.skip(!wanted, 'needs TESSERA_ALL=1 or TESSERA_GPU=hardware');
}
