import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { psnr } from '../src/geometry/psnr.ts';
import { boxObj, readPng, splatPly } from './cli/files.ts';
import { CORPUS, test } from './cli/fixtures.ts';

const NO_BROWSER = { CHROME_PATH: '/no/such/browser' };
const infoOf = async (cli, name) => JSON.parse((await cli.succeeds(`info ${name} --json`)).stdout);
const near = (values) => values.map((value) => expect.closeTo(value, 3));

test('joins and moves splats and meshes without a browser', async ({ cli }) => {
  await cli.write({
    'a.ply': splatPly([1, 2, 3], [1, 0, 0]),
    'b.ply': splatPly([2, 4, 5], [0, 1, 0]),
    'box.obj': boxObj(),
  });
  await cli.succeeds('convert a.ply b.ply --scale 2 --rotate 0,0,90 --move 0,0,1 -o both.SOG', NO_BROWSER);
  expect(await infoOf(cli, 'both.SOG')).toMatchObject({
    splats: 2,
    bounds: { min: near([-8, 2, 7]), max: near([-4, 4, 11]) },
  });
  await cli.succeeds('convert b.ply box.obj -o scene.glb', NO_BROWSER);
  expect(await infoOf(cli, 'scene.glb')).toMatchObject({
    splats: 1,
    bounds: { max: near([2, 4, 5]) },
    mesh: { volume: 6 },
  });
  await cli.succeeds('convert a.ply -o a.compressed.ply', NO_BROWSER);
  expect(await readFile(cli.path('a.compressed.ply'), 'latin1')).toContain('packed_position');

  await cli.fails('convert a.ply -o a.stl', 1, /^tessera: a.ply: a .stl file cannot hold splats/);
  await cli.fails('convert a.ply -o a.fbx', 2, /must end in .ply/);
});

const THEIR_CLI = join(import.meta.dirname, '../node_modules/@playcanvas/splat-transform/bin/cli.mjs');

test.describe('real scenes', () => {
  test.skip(!CORPUS || process.env.TESSERA_GPU !== 'hardware', 'needs TESSERA_CORPUS and TESSERA_GPU=hardware');
  test.describe.configure({ timeout: 30 * 60_000 });

  async function picture(cli, file, cameras, view = 0) {
    await cli.succeeds(['render', file, '--camera', cameras, '--view', String(view), '-o', 'view.png']);
    return (await readPng(cli.path('view.png'))).data;
  }

  async function theirs(cli, ...words) {
    const child = spawn(process.execPath, [THEIR_CLI, '--quiet', ...words], { cwd: cli.folder, stdio: 'inherit' });
    expect((await once(child, 'close'))[0]).toBe(0);
  }

  test('a turned scene looks the same from a camera that is turned with it', async ({ cli }) => {
    const [skull, cameras] = [`${CORPUS}/data/splats/skull.sog`, `${CORPUS}/references/skull/cameras.json`];
    await cli.succeeds(['convert', skull, '--rotate', '50,0,0', '-o', 'a.ply']);
    await cli.succeeds('convert a.ply --rotate 0,70,0 -o b.ply');
    const spun = ([a, b], degrees) => {
      const [cosine, sine] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
      return [cosine * a - sine * b, sine * a + cosine * b];
    };
    const turn = ([x, y, z]) => {
      const [newY, middleZ] = spun([y, z], 50);
      const [newZ, newX] = spun([middleZ, x], 70);
      return [newX, newY, newZ];
    };
    const transposed = (rows) => rows.map((_, i) => rows.map((row) => row[i]));
    const [camera] = JSON.parse(await readFile(cameras, 'utf8'));
    const turned = {
      ...camera,
      position: turn(camera.position),
      rotation: transposed(transposed(camera.rotation).map(turn)),
    };
    await cli.write({ 'turned.json': JSON.stringify([turned]) });
    const decibels = psnr(await picture(cli, 'b.ply', 'turned.json'), await picture(cli, skull, cameras));
    console.log(`turned skull: ${decibels.toFixed(1)} dB`);
    expect(decibels).toBeGreaterThanOrEqual(45);
  });

  for (const format of ['compressed.ply', 'spz', 'sog']) {
    test(`${format} is within 1 dB of splat-transform's round trip`, async ({ cli }) => {
      const cameras = `${CORPUS}/references/playbot/cameras.json`;
      // Turned and scaled, so that its values no longer lie on the steps of the SOG that it came from.
      await cli.succeeds([
        'convert',
        `${CORPUS}/references/gradients/splats.ply`,
        '--rotate',
        '3,7,2',
        '--scale',
        '1.03',
        '-o',
        'a.ply',
      ]);
      await cli.succeeds(`convert a.ply -o ours.${format}`);
      await theirs(cli, `ours.${format}`, 'opened.ply');
      await theirs(cli, 'a.ply', `theirs.${format}`);
      await theirs(cli, `theirs.${format}`, 'theirs.ply');
      const original = await picture(cli, 'a.ply', cameras);
      const [ours, others] = [
        psnr(await picture(cli, `ours.${format}`, cameras), original),
        psnr(await picture(cli, 'theirs.ply', cameras), original),
      ];
      const bytes = await Promise.all(
        ['ours', 'theirs'].map(async (name) => (await stat(cli.path(`${name}.${format}`))).size),
      );
      console.log(`${format}: ${ours.toFixed(1)} dB against ${others.toFixed(1)} dB; ${bytes.join(' against ')} bytes`);
      expect(ours).toBeGreaterThan(others - 1);
    });
  }
});
