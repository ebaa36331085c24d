import { link, readdir, readFile, symlink } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { writeNpy } from '../src/formats/npy/npy.ts';
import { captureFiles } from './cli/capture.ts';
import { boxObj, camerasJson, splatPly } from './cli/files.ts';
import { test, type Cli } from './cli/fixtures.ts';

/** Receipts stay in the test's folder. A command that got as far as its work would find no browser, and exit with 3. */
const environment = (cli: Cli) => ({ XDG_CACHE_HOME: cli.path('.cache'), CHROME_PATH: '/no/browser' });

const npy = async (data, shape) => new Uint8Array(await new Blob([writeNpy({ data, shape })]).arrayBuffer());
const trianglesIn = async (cli: Cli, name: string) =>
  JSON.parse((await cli.succeeds(`info ${name} --json`)).stdout).triangles;

async function refuses(cli: Cli, args: string, victim: string, message = 'it is an input') {
  const before = await readFile(cli.path(victim));
  await test.step(args, () => cli.fails(args, 1, message, environment(cli)));
  expect(await readFile(cli.path(victim))).toEqual(before);
}

test('no command writes over an input of any kind', async ({ cli }) => {
  const capture = captureFiles('capture');
  const picture = capture['capture/images/0.png'];
  await cli.write({
    ...capture,
    'capture/points.ply': splatPly([0, 0, 0], [1, 0, 0]),
    'a.ply': splatPly([0, 0, 0], [1, 0, 0]),
    'model/box.obj': boxObj([1, 1, 1], 'mtllib box.mtl\nusemtl skin'),
    'model/box.mtl': 'newmtl skin\nmap_Kd SKIN.png\n',
    'model/skin.png': picture,
    'data.gltf': JSON.stringify({ asset: { version: '2.0' }, scenes: [], buffers: [{ uri: 'a.bin', byteLength: 1 }] }),
    'a.bin': 'x',
    'part.png': picture,
    'rays.npy': await npy(Float32Array.of(0, 0, 0, 0, 0, 1), [1, 6]),
    'costs.npy': await npy(new Int32Array(3), [3, 1, 1]),
    'cameras.json': camerasJson([0, 0, -3]),
    'sky.hdr': '#?RADIANCE\n',
    'scene.tessera': 'PK',
  });
  for (const name of ['a.bin', 'cameras.json', 'sky.hdr', 'scene.tessera'])
    await symlink(name, cli.path(`${name}.png`));

  for (const [args, victim] of [
    ['convert a.ply -o a.ply', 'a.ply'],
    ['shrink a.ply --keep 0.5 -o a.ply', 'a.ply'],
    ['remesh model/box.obj -o model/box.obj', 'model/box.obj'],
    ['render model/box.obj -o model/skin.png', 'model/skin.png'],
    ['render model -o model/skin.png', 'model/skin.png'],
    ['render data.gltf -o a.bin.png', 'a.bin'],
    ['render a.ply --camera cameras.json -o cameras.json.png', 'cameras.json'],
    ['render a.ply sky.hdr -o sky.hdr.png', 'sky.hdr'],
    ['render scene.tessera -o scene.tessera.png', 'scene.tessera'],
    ['render a.ply --size 16x16 --part 1/2 --costs costs.npy --tile-counts costs.npy -o new.png', 'costs.npy'],
    ['raycast a.ply --rays rays.npy -o rays.npy', 'rays.npy'],
    ['fft rays.npy -o rays.npy', 'rays.npy'],
    ['spectrum part.png -o part.png', 'part.png'],
    ['merge part.png -o part.png', 'part.png'],
    ['fit capture -o capture/points.ply', 'capture/points.ply'],
  ])
    await refuses(cli, args, victim);
});

test('an input is known under any of its names', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj(), 'sub/notes.txt': '', 'view.png': 'earlier' });
  await symlink('a.obj', cli.path('soft.obj'));
  await link(cli.path('a.obj'), cli.path('hard.obj'));
  await symlink('.', cli.path('here'));
  for (const name of ['soft.obj', 'hard.obj', 'here/a.obj', 'sub/../a.obj', 'absent/../a.obj', cli.path('a.obj')])
    await refuses(cli, `convert a.obj -o ${name}`, 'a.obj', `${name}: it is an input`);
  await refuses(cli, 'convert soft.obj -o a.obj', 'a.obj');

  await symlink('view.png', cli.path('counts.npy'));
  await refuses(cli, 'render a.obj -o view.png --tile-counts counts.npy', 'view.png', 'the same file as view.png');
});

test('in an input folder, a command replaces its own earlier output without reading it', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj(), 'sub/b.obj': boxObj([3, 2, 1]) });
  await cli.succeeds('convert . -o all.stl', environment(cli));
  const first = await readFile(cli.path('all.stl'));
  // What a killed command leaves behind.
  await cli.write({ '.tessera-1.part': first, '.tessera-abcdef/0': first });
  await cli.succeeds('convert . -o all.stl', environment(cli));
  expect(await readFile(cli.path('all.stl'))).toEqual(first);
  expect(await trianglesIn(cli, 'all.stl')).toBe(24);

  await cli.write({ 'c.obj': boxObj([5, 5, 5]) });
  await cli.succeeds('convert . -o all.stl', environment(cli));
  expect(await trianglesIn(cli, 'all.stl')).toBe(36);

  await refuses(cli, 'convert . all.stl -o all.stl', 'all.stl');
  await refuses(cli, 'remesh . -o all.stl', 'all.stl');
  await cli.write({ 'all.stl': first });
  await refuses(cli, 'convert . -o all.stl', 'all.stl', 'If it is an earlier result, delete it');
});

test('a source in an input folder is never taken for an earlier output, though Tessera made it', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj(), 'parts/b.obj': boxObj() });
  await cli.succeeds('convert a.obj -o parts/a.stl', environment(cli));
  await refuses(cli, 'convert parts -o parts/a.stl', 'parts/a.stl');
  await refuses(cli, 'convert parts -o parts/b.obj', 'parts/b.obj');
  expect(await readdir(cli.path('parts'))).toEqual(['a.stl', 'b.obj']);
});
