import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import * as transform from '@playcanvas/splat-transform';
import { expect } from '@playwright/test';
import { ROWS_PER_PIECE } from '../src/formats/mesh/text-pieces.ts';
import { psnr } from '../src/geometry/pictures/psnr.ts';
import { exportMesh } from '../src/ops/export-mesh.ts';
import { meshOf, sphere } from '../src/ops/remesh/test-shapes.ts';
import { bytesOf, fileOf } from '../src/ops/test-files.ts';
import { randomPly, theirFiles, theirTable } from '../src/ops/test-splat-transform.ts';
import { boxObj, camerasJson, readPng, splatPly } from './cli/files.ts';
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

test('files that are large enough to be shared among threads come out whole', async ({ cli }) => {
  const [ball, { file }] = [meshOf(sphere(260)), await randomPly(110_000, 0)];
  expect(ball.indices.length / 3).toBeGreaterThan(2 * ROWS_PER_PIECE);
  await cli.write({ 'ball.stl': await bytesOf({ blob: await exportMesh(ball, 'stl') }), 'a.ply': await bytesOf(file) });
  await cli.succeeds('convert ball.stl -o ball.3mf', NO_BROWSER);
  expect((await infoOf(cli, 'ball.3mf')).mesh).toMatchObject({
    watertight: true,
    volume: expect.closeTo((4 / 3) * Math.PI, 2),
  });
  for (const name of ['a.sog', 'a.spz']) {
    await cli.succeeds(`convert a.ply -o ${name}`, NO_BROWSER);
    expect(await infoOf(cli, name)).toMatchObject({
      splats: 110_000,
      bounds: { min: near([-1, -1, -1]), max: near([1, 1, 1]) },
    });
  }
});

const THEIR_WRITERS = {
  'compressed.ply': [transform.writeCompressedPly, {}],
  spz: [transform.writeSpz, {}],
  sog: [transform.writeSog, { bundle: true, iterations: 10, logging: 'silent' }],
};

test.describe('real scenes', () => {
  test.skip(!CORPUS || process.env.TESSERA_GPU !== 'hardware', 'needs TESSERA_CORPUS and TESSERA_GPU=hardware');
  test.describe.configure({ timeout: 30 * 60_000 });

  async function picture(cli, file, cameras) {
    await cli.succeeds(['render', file, '--camera', cameras, '--size', '1280x720', '-o', 'view.png']);
    return (await readPng(cli.path('view.png'))).data;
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

  const SOURCES = {
    playbot: ['references/gradients/splats.ply', 'references/playbot/cameras.json'],
    biker: ['data/splats/biker.compressed.ply', undefined],
  };
  for (const [scene, [source, cameras]] of Object.entries(SOURCES)) {
    for (const [format, [write, options]] of Object.entries(THEIR_WRITERS)) {
      test(`${scene} as ${format} is within 1 dB of splat-transform's round trip`, async ({ cli }) => {
        // Turned and scaled, so that its values no longer lie on the steps of the format that it came from.
        await cli.succeeds(['convert', `${CORPUS}/${source}`, '--rotate', '3,7,2', '--scale', '1.03', '-o', 'a.ply']);
        await cli.succeeds(`convert a.ply -o ours.${format}`);
        const [plain, ours] = await Promise.all(
          ['a.ply', `ours.${format}`].map(async (name) => fileOf(name, await readFile(cli.path(name)))),
        );
        expect((await theirTable(ours)).numRows).toBe((await theirTable(plain)).numRows);
        const [theirs] = await theirFiles(write, `theirs.${format}`, plain, options);
        // Its SPZ keeps a PLY's axes, so it must be turned back.
        await cli.write({ [theirs.path]: await bytesOf(theirs), 'near.json': camerasJson([0, -1, -4]) });
        await cli.succeeds(`convert ${theirs.path} --rotate ${format === 'spz' ? 180 : 0},0,0 -o theirs.ply`);
        const view = cameras ? `${CORPUS}/${cameras}` : 'near.json';
        const original = await picture(cli, 'a.ply', view);
        const decibels = [
          psnr(await picture(cli, ours.path, view), original),
          psnr(await picture(cli, 'theirs.ply', view), original),
        ];
        console.log(
          `${scene} ${format}: ${decibels.map((value) => value.toFixed(1)).join(' against ')} dB, ${ours.blob.size} against ${theirs.blob.size} bytes`,
        );
        expect(decibels[0]).toBeGreaterThan(decibels[1] - 1);
      });
    }
  }
});

test('Ctrl+C leaves no unfinished files behind', async ({ cli }) => {
  await cli.write({ 'a.ply': splatPly([1, 2, 3], [1, 0, 0]) });
  const child = cli.start('convert a.ply -o streamed/lod-meta.json');
  const inFolder = () => readdir(cli.path('streamed')).catch(() => []);
  await expect.poll(inFolder, { intervals: [10] }).toEqual([expect.stringMatching(/\.part$/)]);
  child.kill('SIGINT');
  await once(child, 'close');
  expect(await inFolder()).toEqual([]);
});
