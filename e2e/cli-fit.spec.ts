import { expect } from '@playwright/test';
import { captureFiles } from './cli/capture.ts';
import { CORPUS, test } from './cli/fixtures.ts';

test('fit trains a capture, and on a hardware GPU shrink keeps a share of the result', async ({ cli }) => {
  await cli.write(captureFiles('toy'));
  const fitted = await cli.succeeds('fit toy -o toy.ply --steps 40 --holdout 4 --budget 200 --sh-degree 0 --json');
  const report = JSON.parse(fitted.stdout);
  expect(Object.keys(report)).toEqual(['splats', 'steps', 'seconds', 'psnr', 'ssim']);
  expect(report.steps).toBe(40);
  expect(report.psnr).toBeGreaterThan(16);
  expect(JSON.parse((await cli.succeeds('info toy.ply --json')).stdout).splats).toBe(report.splats);

  // A second browser and its kernels take a software GPU too long.
  if (process.env.TESSERA_GPU !== 'hardware') return;
  const shrunk = JSON.parse((await cli.succeeds('shrink toy.ply -o small.spz --keep 0.5 --steps 0 --json')).stdout);
  expect(shrunk).toMatchObject({ splats: Math.round(report.splats / 2), psnr: shrunk.psnrBeforeRefit });
  expect(JSON.parse((await cli.succeeds('info small.spz --json')).stdout).splats).toBe(shrunk.splats);
});

test('fit refuses a capture without poses or photos, and says how to get them', async ({ cli }) => {
  const { 'toy/transforms.json': poses, ...photos } = captureFiles('toy', 2);
  await cli.write({ ...photos, 'bare/transforms.json': poses });
  await cli.fails('fit toy -o out.ply', 1, /toy: it has no camera poses\. Run COLMAP/);
  await cli.fails('fit bare -o out.ply', 1, /bare: it has no photos: .*"images\/0\.png"\. Put them/);
  await cli.fails('shrink toy -o out.ply --keep 0', 2, '--keep must be above 0');
});

test.describe('on real data', () => {
  test.skip(!CORPUS || process.env.TESSERA_GPU !== 'hardware', 'needs TESSERA_CORPUS and TESSERA_GPU=hardware');

  test('the plush reaches the reference’s held-out PSNR', async ({ cli }) => {
    const { stdout } = await cli.succeeds([
      'fit',
      `${CORPUS}/data/splats/plush`,
      ...'-o p.ply --holdout 8 --json'.split(' '),
    ]);
    expect(JSON.parse(stdout).psnr).toBeGreaterThan(28.7);
  });

  test('a quarter of the playbot gains 3 dB from refitting', async ({ cli }) => {
    const { stdout } = await cli.succeeds([
      'shrink',
      `${CORPUS}/data/splats/playbot/0_0`,
      ...'-o p.ply --keep 0.25 --json'.split(' '),
    ]);
    const { splats, psnr, psnrBeforeRefit } = JSON.parse(stdout);
    expect(splats).toBe(125_000);
    expect(psnr).toBeGreaterThan(psnrBeforeRefit + 3);
  });
});
