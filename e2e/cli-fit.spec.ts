import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { roomCameras } from '../src/ops/poses/test-room.ts';
import { captureFiles } from './cli/capture.ts';
import { CORPUS, test } from './cli/fixtures.ts';
import { roomPhotos } from './cli/room.ts';
import { runSample } from './manual/commands.ts';
import { skipUnlessAll } from './slow.ts';

test('fit trains a capture, and shrink keeps a share of the result', async ({ cli }) => {
  await cli.write(captureFiles('toy'));
  const [fitted, shrinking] = await runSample(cli, 'docs/reference/fitting.md#fitting-and-shrinking-splats', [
    ['--holdout 8', '--steps 40 --holdout 4 --budget 200 --sh-degree 0'],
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

test('fit also writes a mesh, with a texture', async ({ cli }) => {
  skipUnlessAll();
  await cli.write(captureFiles('toy', 12, 32));
  await runSample(cli, 'docs/reference/capture-meshes.md#a-mesh-from-a-capture', [
    ['--mesh', '--steps 80 --budget 400 --sh-degree 0 --mesh'],
  ]);
  expect(JSON.parse((await cli.succeeds('info toy.glb --json')).stdout).triangles).toBeGreaterThan(0);
  expect(await readFile(cli.path('toy.glb'), 'latin1')).toContain('baseColorTexture');
  await cli.fails('fit toy -o a.ply --mesh a.ply', 2, /--mesh needs another file/);
});

test('fit goes on from its checkpoint after a kill and after Ctrl+C, and removes it at the end', async ({ cli }) => {
  await cli.write(captureFiles('toy'));
  const command = (steps: number) => `fit toy -o out.ply --steps ${steps} --budget 200 --sh-degree 0 --json`;
  const left = async () => (await readdir(cli.folder)).filter((name) => name !== 'toy' && !name.endsWith('.part'));
  const savedStep = async () => {
    const [name] = await left();
    return name ? JSON.parse((await readFile(cli.path(name), 'latin1')).split('\n')[0]).state.step : 0;
  };

  const killed = cli.start(command(1_000_000));
  await expect.poll(savedStep, { timeout: 200_000 }).toBeGreaterThan(0);
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  const first = await savedStep();

  const stopped = cli.start(command(1_000_000));
  const stderr = text(stopped.stderr);
  await expect.poll(savedStep, { timeout: 200_000 }).toBeGreaterThan(first);
  stopped.kill('SIGINT');
  expect(await once(stopped, 'exit')).toEqual([130, null]);
  expect(await stderr).toContain(`Resuming toy from its checkpoint at step ${first} of 1000000.`);
  expect(await stderr).toContain(`go on from step ${await savedStep()}.`);
  expect(await left()).toEqual([expect.stringMatching(/^\.out\.ply\.\w+\.checkpoint$/)]);

  const other = await cli.succeeds(command(2));
  expect(other.stderr).toContain('its checkpoint is for other photos, poses or settings');
  expect(await left()).toEqual(['out.ply']);
});

test('fit finds the poses of bare photos', async ({ cli }) => {
  skipUnlessAll();
  await cli.write(roomPhotos('room', roomCameras(5, { width: 128, height: 96, focal: 150, k1: 0 }, 0.6)));
  const { stdout } = await cli.succeeds(
    'fit room -o room.ply --steps 30 --max-side 32 --sh-degree 0 --holdout 3 --json',
  );
  expect(JSON.parse(stdout).psnr).toBeGreaterThan(16);
});

test('fit refuses a capture with too few photos or none, and says what to give', async ({ cli }) => {
  const { 'toy/transforms.json': poses, ...photos } = captureFiles('toy', 2);
  await cli.write({ ...photos, 'bare/transforms.json': poses });
  await cli.fails('fit toy -o out.ply', 1, /toy: it has two photos\. Give at least three/);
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
