import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { captureFiles } from './cli/capture.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';
import { skipUnlessAll } from './slow.ts';

const SMALL = '--steps 60 --holdout 4 --budget 400 --sh-degree 0';

test('blocks join to one scene that matches the held-out photos', async ({ cli }) => {
  await cli.write(captureFiles('toy'));
  const report = JSON.parse((await cli.succeeds(`fit toy -o toy.ply --blocks 2 ${SMALL} --json`)).stdout);
  expect(report.blocks).toHaveLength(2);
  for (const { photos, steps, peakBytes } of report.blocks)
    expect(Math.min(photos, steps, peakBytes)).toBeGreaterThan(0);
  expect(report.psnr).toBeGreaterThan(16);
  expect(JSON.parse((await cli.succeeds('info toy.ply --json')).stdout).splats).toBe(report.splats);
  expect((await readdir(cli.folder)).sort()).toEqual(['toy', 'toy.ply']);
  await cli.fails('fit toy -o a.ply --blocks 1', 2, /--blocks/);
  await cli.fails('fit toy -o a.ply --blocks 2 --mesh a.glb', 2, /--mesh does not go with --blocks/);
});

test('a fit in blocks goes on from its finished stages, and ends as a streamed scene', async ({ cli }) => {
  skipUnlessAll();
  await cli.write(captureFiles('site'));
  const stopped = cli.start(`fit site/ -o streamed/lod-meta.json --blocks 2 ${SMALL}`);
  const stderr = text(stopped.stderr);
  const kept = async () =>
    (await readdir(cli.folder, { recursive: true })).filter((path) => /\.steps\/\w+\.json$/.test(path));
  await expect.poll(kept, { timeout: 200_000, intervals: [50] }).toHaveLength(1);
  stopped.kill('SIGINT');
  expect(await once(stopped, 'exit'), await stderr).toEqual([130, null]);

  const [{ stdout }] = await runSample(cli, 'docs/reference/large-sites.md#from-the-command-line', [
    ['--blocks 16', `--blocks 2 ${SMALL} --json`],
  ]);
  const meta = JSON.parse(await readFile(cli.path('streamed/lod-meta.json'), 'utf8'));
  expect(meta.counts[0]).toBe(JSON.parse(stdout).splats);
  expect((await readdir(cli.folder)).sort()).toEqual(['site', 'streamed']);
});
