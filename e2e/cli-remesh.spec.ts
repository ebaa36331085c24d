import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { judge, NO_FAULTS } from '../src/ops/remesh/test-judge.ts';
import { meshOf } from '../src/ops/remesh/test-shapes.ts';
import { boxObj } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';
import { skipUnlessAll } from './slow.ts';

/** Read without the product's own reader. */
async function readStl(path: string) {
  const bytes = await readFile(path);
  const coordinates = (face) => Array.from({ length: 9 }, (_, i) => bytes.readFloatLE(96 + 50 * face + 4 * i));
  return meshOf(Array.from({ length: bytes.readUInt32LE(80) }, (_, face) => [coordinates(face)]));
}

const json = ({ stdout }) => JSON.parse(stdout);
const openBox = boxObj().replace('f 5 6 8 7\n', '');

test('closes an open box into a solid by default, and reports as info does', async ({ cli }) => {
  await cli.write({ 'scan.obj': openBox });
  const report = json((await runSample(cli, 'docs/reference/remesh.md#remeshing', [['512', '24']]))[0]);
  expect(report.before).toEqual(json(await cli.succeeds('info scan.obj --json')));
  expect(report.after).toEqual(json(await cli.succeeds('info solid.stl --json')));
  expect(report.before.mesh.boundaryEdges).toBe(4);
  expect(report.after.mesh).toMatchObject({ watertight: true, components: 1 });
  expect(report.voxelSize).toBe(3 / 24);
  expect(report.seconds).toBeGreaterThan(0);
  // Only the new lid, a tenth of the area, is off the source, and its middle is half a unit from the walls.
  expect(report.maxError).toBeCloseTo(0.5, 1);
  expect(report.meanError).toBeCloseTo(5 / 12 / 22, 2);

  const { faults, volume, genus } = judge(await readStl(cli.path('solid.stl')));
  expect([faults, genus]).toEqual([NO_FAULTS, 0]);
  expect(volume).toBeCloseTo(6, 1);
});

test('refuses to bake what the format cannot hold', async ({ cli }) => {
  await cli.write({ 'box.obj': openBox });
  for (const flags of ['-o a.ply --appearance texture', '-o a.stl --appearance vertex'])
    await cli.fails(`remesh box.obj ${flags}`, 2, /--appearance \w+ needs/);
});

test('makes a shell of the thickness and the face count asked for', async ({ cli }) => {
  skipUnlessAll();
  await cli.write({ 'box.obj': openBox });
  const flags = '--mode shell --thickness 3 --resolution 30 --faces 600';
  const { after, meanError } = json(await cli.succeeds(`remesh box.obj -o shell.glb ${flags} --json`));
  expect(after.triangles).toBeLessThanOrEqual(600);
  expect(after.triangles).toBeGreaterThan(550);
  expect(after.mesh).toMatchObject({ watertight: true, components: 1 });
  expect(meanError).toBeCloseTo(0.15, 2);
  expect(after.bounds.max[2]).toBeCloseTo(3.15, 1);
});

test('unites two files, cuts and hollows them, and writes quads', async ({ cli }) => {
  skipUnlessAll();
  await cli.write({ 'a.obj': boxObj([2, 2, 3]), 'b.obj': boxObj([1, 1, 4]) });
  const flags = '--resolution 16 --cut 0.25 --up +z --hollow 2 --drain 0 --quads';
  const { before, after } = json(await cli.succeeds(`remesh a.obj b.obj -o out.obj ${flags} --json`));
  expect(before.triangles).toBe(24);
  expect(after.mesh).toMatchObject({ watertight: true, components: 2 });
  expect([after.bounds.min[2], after.bounds.max[2]]).toEqual([expect.closeTo(1, 2), expect.closeTo(4, 2)]);
  const faces = (await readFile(cli.path('out.obj'), 'utf8')).match(/^f .*/gm);
  expect(faces.filter((face) => face.split(' ').length === 5)).toHaveLength(after.triangles / 2);
});

test('prints at a size, with a wall in millimetres', async ({ cli }) => {
  await cli.write({ 'box.obj': boxObj([2, 2, 3]) });
  const flags = '--size 30 --hollow 4mm --drain 0 --resolution 16';
  const { after, millilitres } = json(await cli.succeeds(`remesh box.obj -o out.obj ${flags} --json`));
  expect(after.bounds.max[2] - after.bounds.min[2]).toBeCloseTo(30, 3);
  expect([after.mesh.volume / 1000, millilitres]).toEqual(Array(2).fill(expect.closeTo(12 - 1.2 * 1.2 * 2.2, 1)));
});

test('estimates without running', async ({ cli }) => {
  await cli.write({ 'box.obj': boxObj() });
  const estimate = json(await cli.succeeds('remesh box.obj --resolution 300 --estimate --json'));
  // A box of area 22 crosses 22 grid edges for each unit of area over a voxel's face.
  expect(estimate).toMatchObject({ voxelSize: 0.01, triangles: 440_000 });
});

test('keeps map coordinates in a format that can, and refuses one that cannot', async ({ cli }) => {
  skipUnlessAll();
  await cli.write({ 'site.obj': boxObj().replace(/^v (\d)/gm, (_, x) => `v ${5_000_000 + Number(x)}`) });
  const { after } = json(await cli.succeeds('remesh site.obj -o site.ply --resolution 24 --json'));
  expect(after.bounds.min[0]).toBeCloseTo(5_000_000, 2);
  expect(after.mesh.volume).toBeCloseTo(6, 1);
  const { code, stderr } = await cli.run('remesh site.obj -o site.stl --resolution 24');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/site\.stl: .*far from the origin/)]);
});

test('refuses what has no surface, and wrong usage', async ({ cli }) => {
  const vertices = 'v 0 0 0\nv 1 1 1\nv 2 2 2\n';
  await cli.write({ 'box.obj': boxObj(), 'curve.obj': `${vertices}l 1 2 3\n`, 'line.obj': `${vertices}f 1 2 3\n` });
  await cli.fails('remesh curve.obj -o out.stl', 1, /curve\.obj: it has no triangles/);
  await cli.fails('remesh line.obj -o out.stl', 1, /line\.obj: all its triangles are degenerate/);
  await cli.fails('remesh box.obj', 2, /--output is required/);
  await cli.fails('remesh box.obj -o out.png', 2, /must end in \.stl/);
  await cli.fails('remesh box.obj -o out.stl --resolution 5000', 2, /from 4 to 2048/);
  await cli.fails('remesh box.obj -o out.stl --mode hollow', 2, /solid or shell/);
  await cli.fails('remesh box.obj -o out.stl --thickness 0', 2, /from 1 to 1024/);
  await cli.fails('remesh box.obj -o out.stl --faces 1.5', 2, /whole number/);
  await cli.fails('remesh box.obj -o out.stl --quads', 2, /must end in \.obj/);
  await cli.fails('remesh box.obj -o out.stl --hollow 3 --mode shell', 2, /--hollow needs solid mode/);
  await cli.fails('remesh box.obj -o out.stl --drop 1,2', 2, /--drop must be points/);
});
