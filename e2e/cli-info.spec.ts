import { mkdir, symlink } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { boxObj, splatPly } from './cli/files.ts';
import { CORPUS, test } from './cli/fixtures.ts';

const NO_BROWSER = { CHROME_PATH: '/no/browser' };
const info = async (cli, file) => JSON.parse((await cli.succeeds(['info', file, '--json'], NO_BROWSER)).stdout);

test('describes a mesh, as JSON and as text', async ({ cli }) => {
  await cli.write({ 'my bóx.obj': boxObj([1, 2, 3]) });
  expect(await info(cli, 'my bóx.obj')).toEqual({
    splats: 0,
    shDegree: 0,
    triangles: 12,
    points: 0,
    curves: 0,
    bounds: { min: [0, 0, 0], max: [1, 2, 3] },
    warnings: [],
    tree: [{ name: 'Part 1', triangles: 12, children: [] }],
    mesh: {
      boundaryEdges: 0,
      nonManifoldEdges: 0,
      components: 1,
      area: expect.closeTo(22),
      volume: expect.closeTo(6),
      watertight: true,
    },
  });
  expect((await cli.succeeds(['info', 'my bóx.obj'])).stdout).toMatch(
    /Triangles +12\n.*0, 0, 0 to 1, 2, 3\nWatertight +yes/,
  );
});

test('takes a folder as one scene, past clutter and a link that loops', async ({ cli }) => {
  await cli.write({
    'scene/box.obj': boxObj(),
    'scene/deep/one.ply': splatPly([5, 0, 0], [1, 0, 0]),
    'scene/README.txt': 'Notes',
    'scene/.trash/old.obj': boxObj(),
  });
  await symlink(cli.path('scene'), cli.path('scene/deep/again'), 'junction');
  expect(await info(cli, 'scene/')).toMatchObject({ splats: 1, triangles: 12, bounds: { max: [5, 2, 3] } });
});

test('finds side files in any case and in other folders, and warns of one that is missing', async ({ cli }) => {
  await cli.write({
    'model/found.obj': boxObj(undefined, 'mtllib ..\\Materials\\BOX.mtl\nusemtl red'),
    'model/lost.obj': boxObj(undefined, 'mtllib gone.mtl\nusemtl red'),
    'materials/box.mtl': 'newmtl red\nKd 1 0 0\n',
  });
  expect((await info(cli, 'model/found.obj')).warnings).toEqual([]);
  const { stdout, stderr } = await cli.succeeds('info model/lost.obj --json');
  expect(JSON.parse(stdout).warnings.join()).toContain('gone.mtl');
  expect(stderr).toContain('gone.mtl');
});

test('refuses what it cannot read, naming the file and the cause', async ({ cli }) => {
  await cli.write({
    'empty.obj': '',
    'notes.txt': 'Not a model',
    'in/cut.ply': splatPly([0, 0, 0], [1, 0, 0]).subarray(0, -9),
  });
  await mkdir(cli.path('bare'));
  await cli.fails('info absent.obj --json', 1, 'absent.obj: no such file or directory');
  await cli.fails('info empty.obj', 1, /empty\.obj: .*empty/);
  await cli.fails('info notes.txt', 1, /notes\.txt: \w/);
  await cli.fails('info in/cut.ply', 1, /^tessera: in\/cut\.ply: .*cut off/);
  await cli.fails('info in', 1, /^tessera: in: cut\.ply: .*cut off/);
  await cli.fails('info bare', 1, 'bare: it holds no model');
  await cli.fails(['info', 'two\nlines\x1b[2J.obj'], 1, 'two lines\uFFFD[2J.obj: no such file');
});

test('reads real files with the decoders that the bundle loads on demand', async ({ cli }) => {
  test.skip(!CORPUS, 'needs TESSERA_CORPUS');
  expect(await info(cli, `${CORPUS}/data/splats/skull.sog`)).toMatchObject({ splats: 94_936, shDegree: 3 });
  expect(await info(cli, `${CORPUS}/data/splats/playbot/6_0/meta.json`)).toMatchObject({ splats: 1_873, shDegree: 2 });
  expect(await info(cli, `${CORPUS}/data/splats/biker.spz`)).toMatchObject({ splats: 152_746 });
  expect((await info(cli, `${CORPUS}/data/mesh/architecture/sponza_cd.glb`)).triangles).toBeGreaterThan(200_000);
});
