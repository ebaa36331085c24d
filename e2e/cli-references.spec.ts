import { expect } from '@playwright/test';
import { psnr } from '../src/geometry/pictures/psnr.ts';
import { readPng, readTileCounts } from './cli/files.ts';
import { CORPUS, test } from './cli/fixtures.ts';
import { skipUnlessAll } from './slow.ts';

const SCENES = { skull: 'skull.sog', playbot: 'playbot/0_0', garden: 'garden' };

test.skip(!CORPUS, 'needs TESSERA_CORPUS');
// Millions of splats on a software GPU.
test.describe.configure({ timeout: 20 * 60_000 });

/** Compares `tessera render` with the CUDA rasterisers' picture, and for view 0 with their counts too. */
async function compare(cli, scene, view, env) {
  const references = `${CORPUS}/references/${scene}`;
  const camera = ['--camera', `${references}/cameras.json`, '--view', String(view)];
  const outputs = ['-o', 'out.png', ...(view === 0 ? ['--tile-counts', 'counts.npy'] : [])];
  await cli.succeeds(['render', `${CORPUS}/data/splats/${SCENES[scene]}`, ...camera, ...outputs], env);

  const decibels = psnr(
    (await readPng(cli.path('out.png'))).data,
    (await readPng(`${references}/view${view}.png`)).data,
  );
  console.log(`${scene} view ${view}: ${decibels.toFixed(1)} dB`);
  expect(decibels).toBeGreaterThanOrEqual(50);
  if (view > 0) return;
  const ours = await readTileCounts(cli.path('counts.npy'));
  const theirs = await readTileCounts(`${references}/view0-tile-counts.npy`);
  console.log(`${scene} view 0: ${ours.blended} blended, against ${theirs.blended}`);
  expect([ours.descr, ours.shape]).toEqual([theirs.descr, theirs.shape]);
  expect(Math.abs(ours.blended / theirs.blended - 1)).toBeLessThanOrEqual(0.01);
}

for (const scene of Object.keys(SCENES)) {
  for (const view of [0, 1, 2, 3]) {
    // Two views also show that the garden opens at WebGPU's default limits. The second has the most splats in it.
    const limits = scene === 'garden' && view % 2 === 0 ? 'default' : 'adapter';
    test(`${scene}, view ${view}, matches its reference at ${limits} limits`, ({ cli }) => {
      if (view > 0) skipUnlessAll();
      return compare(cli, scene, view, { TESSERA_LIMITS: limits });
    });
  }
}
