import { expect, test } from 'vitest';
import { withPartsInFolder } from '../formats/sog/parts.ts';
import { groupFiles } from './group-files.ts';
import { sideFilePaths } from './side-files.ts';
import { fileOf, PNG_START } from './test-files.ts';

const OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const part = (...files) => ({ files, mins: [0, 0, 0], maxs: [1, 1, 1], codebook: [0] });
const META = JSON.stringify({
  version: 2,
  count: 1,
  means: part('l.webp', 'u.webp'),
  scales: part('l.webp'),
  quats: part('l.webp'),
  sh0: part('l.webp'),
});
const sog = (folder) => ({ [`${folder}/meta.json`]: META, [`${folder}/l.webp`]: '', [`${folder}/u.webp`]: '' });

async function group(drop) {
  const { assets, refused } = await groupFiles(Object.entries(drop).map(([path, content]) => fileOf(path, content)));
  return {
    assets: assets.map(({ name, files }) => [name, ...files.map(({ path }) => path)]),
    refused: refused.map(({ fileName }) => fileName),
  };
}

test('a drop of nothing but loose pictures opens each, where pictures are asked for', async () => {
  const namesOf = async (...files) => (await groupFiles(files, { pictures: true })).assets.map(({ name }) => name);
  const [a, b] = [fileOf('a.png', PNG_START), fileOf('b', PNG_START)];
  expect(await namesOf(a, b)).toEqual(['a.png', 'b']);
  expect(await namesOf(a, fileOf('m.obj', 'v 0 0 0'))).toEqual(['m.obj']);
  expect(await namesOf(fileOf('sog/a.png', PNG_START), fileOf('sog/b.png', PNG_START))).toEqual([]);
  expect(await namesOf(fileOf('a.ply', PNG_START))).toEqual([]);
});

test('each model takes only the side files that it names', async () => {
  const drop = {
    'wood.PNG': PNG_START,
    'z.obj': `mtllib Z.mtl\n${OBJ}`,
    'z.mtl': 'newmtl m\nmap_Kd maps\\wood.png',
    'a.gltf': JSON.stringify({
      asset: {},
      buffers: [{ uri: 'a%20b.bin' }],
      images: [{ uri: 'wood.png' }, { uri: 'data:,' }],
    }),
    'a b.bin': '',
    'spare.jpg': '',
    'part.dxf': '',
    'what.abc': '',
    '.DS_Store': '',
  };
  expect(await group(drop)).toEqual({
    assets: [
      ['z.obj', 'z.obj', 'z.mtl', 'wood.PNG'],
      ['a.gltf', 'a.gltf', 'a b.bin', 'wood.PNG'],
    ],
    refused: ['part.dxf', 'what.abc'],
  });
});

test('a folder of SOG folders gives one asset each, named after its folder', async () => {
  expect(await group({ ...sog('site/2024_10'), ...sog('site/2024_2'), 'site/notes.abc': '' })).toEqual({
    assets: ['2024_2', '2024_10'].map((name) => [name, ...Object.keys(sog(`site/${name}`))]),
    refused: [],
  });
});

test('the parts of one level are one asset, named after their parent', async () => {
  const { assets } = await group({ ...sog('site/1_10'), ...sog('site/1_2'), ...sog('site/2_0') });
  expect(assets.map((asset) => [...asset.slice(0, 3), asset.length - 1])).toEqual([
    ['site', 'site/1_2/meta.json', 'site/1_10/meta.json', 6],
    ['2_0', 'site/2_0/meta.json', 'site/2_0/l.webp', 3],
  ]);
});

test('loose folders of one level are put into one folder, unless a list of levels names them', async () => {
  const drop = { ...sog('1_10'), ...sog('1_2'), ...sog('2_0'), 'a.obj': OBJ };
  const files = Object.entries(drop).map(([path, content]) => fileOf(path, content));
  const { assets } = await groupFiles(withPartsInFolder(files));
  expect(assets.map((asset) => [asset.name, asset.files.length])).toEqual([
    ['a.obj', 1],
    ['1_2 to 1_10', 6],
    ['2_0', 3],
  ]);
  const listed = [...files, fileOf('lod-meta.json', '{}')];
  expect(withPartsInFolder(listed)).toEqual(listed);
});

test('levels of detail give one asset, with the files of the finest', async () => {
  const levels = {
    lodLevels: 2,
    filenames: ['1/meta.json', '0/meta.json'],
    tree: { lods: { 0: { file: 1 }, 1: { file: 0 } } },
  };
  expect(await group({ ...sog('bot/0'), ...sog('bot/1'), 'bot/lod-meta.json': JSON.stringify(levels) })).toEqual({
    assets: [['bot', 'bot/lod-meta.json', ...Object.keys(sog('bot/0'))]],
    refused: [],
  });
});

test('a drop without a model is refused: a folder once, and loose files each', async () => {
  expect((await group({ 'photos/a.jpg': '', 'photos/b.jpg': '' })).refused).toEqual(['photos']);
  expect((await group({ 'a.mtl': '', 'a.png': PNG_START })).refused).toEqual(['a.mtl', 'a.png']);
});

test('a damaged model is still an asset, so that opening it names the fault', async () => {
  expect((await group({ 'a.gltf': '{"asset":' })).assets).toEqual([['a.gltf', 'a.gltf']]);
});

test('a file cannot send its reader to other files of the machine, or to other hosts', async () => {
  const uris = [
    './b/../a.bin',
    '../maps/a.png',
    '../../secrets/key',
    '/etc/notes',
    'C:\\me\\b.png',
    'https://example.com/c.png',
    '..%2Fkey',
    'a/../C:/d.bin',
  ];
  const file = fileOf('m/a.gltf', JSON.stringify({ asset: {}, buffers: uris.map((uri) => ({ uri })) }));
  expect(await sideFilePaths(file)).toEqual(['a.bin', '../maps/a.png', 'notes', 'b.png', 'c.png', 'd.bin']);
});

test('all levels are offered for streaming, and a coarse one stands in where the finer ones are missing', async () => {
  const lods = {
    0: { file: 0, count: 900 },
    1: { file: 1, count: 400 },
    2: { file: 2, count: 100 },
    3: { file: 3, count: 9 },
  };
  const bound = { min: [0, 0, 0], max: [1, 1, 1] };
  const filenames = Object.keys(lods).map((level) => `${level}/meta.json`);
  const list = { 'bot/lod-meta.json': JSON.stringify({ lodLevels: 4, filenames, tree: { lods, bound } }) };
  const levelsOf = async (...present) => {
    const drop = Object.entries(Object.assign({}, list, ...present.map((level) => sog(`bot/${level}`))));
    const [{ files, allLevels }, ...others] = (await groupFiles(drop.map(([path, content]) => fileOf(path, content))))
      .assets;
    return [files[1].path, allLevels?.filter(({ path }) => path.endsWith('/meta.json')).length, others.length];
  };
  expect(await levelsOf(0, 1, 2, 3)).toEqual(['bot/0/meta.json', 4, 0]);
  expect(await levelsOf(1, 3)).toEqual(['bot/1/meta.json', undefined, 0]);
});
