import { expect } from '@playwright/test';
import { captureFiles } from './cli/capture.ts';
import { CORPUS, test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';

test('fit trains a capture, and shrink keeps a share of the result', async ({ cli }) => {
  await cli.write(captureFiles('toy'));
  const [fitted, shrinking] = await runSample(cli, 'docs/fitting.md#fitting-and-shrinking-splats', [
    ['--steps 7000 --holdout 8 --budget 240000 --sh-degree 3', '--steps 40 --holdout 4 --budget 200 --sh-degree 0'],
    ['--steps 2000', '--steps 0'],
  ]);
  const report = JSON.parse(fitted.stdout);
  expect(Object.keys(report)).toEqual(['splats', 'steps', 'seconds', 'psnr', 'ssim']);
  expect(report.steps).toBe(40);
  expect(report.psnr).toBeGreaterThan(16);
  expect(JSON.parse((await cli.succeeds('info toy.ply --json')).stdout).splats).toBe(report.splats);

  const shrunk = JSON.parse(shrinking.stdout);
  expect(shrunk).toMatchObject({ splats: Math.round(report.splats / 4), psnr: shrunk.psnrBeforeRefit });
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
