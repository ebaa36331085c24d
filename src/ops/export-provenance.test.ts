import { zipSync } from 'fflate';
import { validateBytes } from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import { readContainer } from '../formats/gltf/container.ts';
import { floats, gltf, TRIANGLE } from '../formats/gltf/test-gltf.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { openSplatSource } from './edit-splats-task.ts';
import { exportObjects } from './export-objects.ts';
import { describeModel } from './info.ts';
import { openStreams } from './open.ts';
import { assetOf, bytesOf, fileOf, open } from './test-files.ts';

async function convert(files, format, { transform = mat4.IDENTITY, ...options } = {}) {
  const objects = await Promise.all(
    files.map(async (file) => ({ ...(await openStreams(assetOf(file))), transform, source: { asset: assetOf(file) } })),
  );
  const warnings = [];
  const blob = await exportObjects(objects, format, { ...options, warn: (message) => warnings.push(message) });
  return { path: `out.${format}`, blob, warnings };
}
const jsonOf = async ({ blob }) => (await readContainer(blob)).json;
const commentsOf = async ({ blob }) => (await blob.text()).split('end_header')[0].match(/(?<=^comment ).*/gm);

const SPLAT = 'f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3'.split(' ');
function ply(kind, ...comments) {
  const properties = ['x', 'y', 'z', ...(kind === 'splats' ? SPLAT : [])].map((name) => `property float ${name}`);
  const face = kind === 'mesh' ? ['element face 1', 'property list uchar int vertex_indices'] : [];
  const rows = ['0 0 0', '1 0 0', '0 1 0'].map((row) => (kind === 'splats' ? `${row} 0 0 0 1 -3 -3 -3 1 0 0 0` : row));
  const header = ['ply', 'format ascii 1.0', ...comments.map((each) => `comment ${each}`), 'element vertex 3'];
  return fileOf('a.ply', [...header, ...properties, ...face, 'end_header', ...rows, face[0] && '3 0 1 2'].join('\n'));
}

describe('credits', () => {
  const extras = {
    title: 'Tür & <Tor>',
    author: 'Zoë (https://example.org/zoe)',
    license: 'CC-BY-4.0 (http://creativecommons.org/licenses/by/4.0/)',
    source: 'https://example.org/door',
  };
  const corners = { ...floats('VEC3', ...TRIANGLE), min: [0, 0, 0], max: [2, 3, 0] };
  const credited = (asset, json) => gltf({ asset: { version: '2.0', ...asset }, ...json }, [corners]);
  const door = credited({ copyright: '© 2020 Zoë', extras: { ...extras, camera: 'not a credit' } });
  const packet = { '@context': { dc: 'http://purl.org/dc/elements/1.1/' }, 'dc:creator': { '@list': ['Ann', 'Bo'] } };
  const described = credited(
    { extensions: { KHR_xmp_json_ld: { packet: 1 } } },
    { extensions: { KHR_xmp_json_ld: { packets: [{ 'dc:rights': 'Maps by Cy', 'dc:title': 'A part' }, packet] } } },
  );

  test.each(['glb', 'gltf'])('are in the asset of a %s', async (format) => {
    const { asset } = await jsonOf(await convert([door], format));
    expect(asset).toEqual({
      version: '2.0',
      generator: expect.any(String),
      copyright: '© 2020 Zoë',
      extras: { ...extras, camera: 'not a credit' },
    });
  });

  test.each(['obj', 'ply', '3mf'])('come back from %s', async (format) => {
    const { source, ...rest } = extras;
    const { asset } = await jsonOf(await convert([await convert([door], format)], 'glb'));
    expect(asset).toMatchObject({ copyright: '© 2020 Zoë', extras: format === '3mf' ? rest : { ...rest, source } });
  });

  test.each(['ply', 'compressed.ply', 'glb'])('of splats come back from %s', async (format) => {
    const back = await open(await convert([ply('splats', 'Copyright 2021 Ann', 'License: CC0')], format));
    expect(back.provenance.credits).toEqual([{ copyright: 'Copyright 2021 Ann', license: 'CC0' }]);
    expect(describeModel(back).splats).toBe(3);
  });

  test('are in the header of an STL, and in a warning where there is no place', async () => {
    const stl = await convert([door], 'stl');
    expect(await stl.blob.slice(0, 80).text()).toMatch(/^Credit: © 2020 Zoë; Zoë .*CC-BY-4.0/);
    expect(describeModel(await open(stl))).toMatchObject({ triangles: 1, warnings: [] });
    expect((await convert([ply('splats', 'Author: Ann')], 'splat')).warnings).toEqual([
      expect.stringMatching(/: Ann$/),
    ]);
  });

  test('of several files stay apart, each once, in a valid file', async () => {
    const joined = await convert([door, described, door], 'glb');
    expect((await validateBytes(await bytesOf(joined))).issues.numErrors).toBe(0);
    expect((await jsonOf(joined)).asset).toMatchObject({
      copyright: '© 2020 Zoë; Maps by Cy',
      extras: { author: `${extras.author}; Ann, Bo` },
    });
    const credits = [{ ...extras, copyright: '© 2020 Zoë' }, { xmp: packet }, { copyright: 'Maps by Cy' }];
    expect((await open(joined)).provenance.credits).toEqual(credits);
    expect((await open(await convert([joined], 'obj'))).provenance.credits).toEqual(
      credits.with(1, { author: 'Ann, Bo' }),
    );
  });

  test('keep a licence of any shape, and no local path', async () => {
    const licence = { name: 'MIT', url: 'https://example.org/mit' };
    const { asset } = await jsonOf(
      await convert([credited({ extras: { licence, source: 'C:\\me\\a.blend' } })], 'glb'),
    );
    expect(asset.extras).toEqual({ licence });
  });

  test.each(['obj', 'ply'])('stay text in %s', async (format) => {
    const copyright = `Ann\nv 9 9 9\r\nend_header\nelement vertex 9 ${'long '.repeat(99)}\\u0041 \\`;
    const file = await convert([credited({ copyright })], format);
    const back = await open(file);
    expect(describeModel(back)).toMatchObject({ triangles: 1, bounds: { max: [2, 3, 0] } });
    expect(back.provenance.credits).toEqual([{ copyright: copyright.replace(/\s+/g, ' ') }]);
    expect((await file.blob.text()).split('end_header').length).toBe(format === 'ply' ? 2 : 1);
  });

  test('of merged splats are all found', async () => {
    const assets = ['Author: Ann', 'Author: Bo'].map((comment) => assetOf(ply('splats', comment)));
    expect((await openSplatSource({ assets })).provenance.credits).toEqual([{ author: 'Ann' }, { author: 'Bo' }]);
  });

  test('that are damaged are passed over', async () => {
    const model = await open(
      credited({ copyright: 7, extras: 'x' }, { extensions: { KHR_xmp_json_ld: { packets: 1 } } }),
    );
    expect(model.provenance).toBeUndefined();
  });
});

describe('a map offset', () => {
  const OFFSET = 'Offset: 500000.250 4100000.125 30.0';
  const BY_AXIS = ['epsg 32651', 'offsetx 500010.25', 'offsety 4100000.125', 'offsetz 30', 'scalex 1'];

  test.each([
    ['mesh', 'ply'],
    ['points', 'ply'],
    ['splats', 'ply'],
    ['splats', 'compressed.ply'],
  ])('of %s is written as it was in %s', async (kind, format) => {
    for (const comments of [[OFFSET], BY_AXIS]) {
      const file = await convert([ply(kind, 'Made in C:\\me', ...comments)], format);
      expect(await commentsOf(file)).toEqual([...comments, 'Written by Tessera']);
      expect(describeModel(await open(file)).bounds.min).toEqual([0, 0, 0]);
    }
  });

  test.each(['obj', 'glb'])('comes back from %s', async (format) => {
    expect(await commentsOf(await convert([await convert([ply('mesh', OFFSET)], format)], 'ply'))).toContain(OFFSET);
  });

  test.each(['mesh', 'splats'])('brings the tiles of a %s together', async (kind) => {
    const file = await convert([ply(kind, OFFSET), ply(kind, ...BY_AXIS)], 'ply');
    expect(await commentsOf(file)).toEqual([OFFSET, 'Written by Tessera']);
    expect(describeModel(await open(file)).bounds).toEqual({ min: [0, 0, 0], max: [11, 1, 0] });
  });

  test('that differs within a zip gives a warning', async () => {
    const [a, b] = await Promise.all([ply('mesh', OFFSET), ply('mesh', ...BY_AXIS)].map(bytesOf));
    const { provenance, warnings } = await open(fileOf('tiles.zip', zipSync({ 'a.ply': a, 'b.ply': b })));
    expect([provenance, warnings]).toEqual([undefined, [expect.stringContaining('different map offsets')]]);
  });

  test('makes up for a move', async () => {
    const file = await convert([ply('mesh', ...BY_AXIS)], 'ply', { transform: mat4.translation([10, 0, -1]) });
    expect(await commentsOf(file)).toEqual(expect.arrayContaining(['offsetx 500000.25', 'offsetz 31', 'epsg 32651']));
  });

  const turn = mat4.compose([0, 0, 0], [0, 0, 1, 0], [1, 1, 1]);
  test('outlasts the turn that stands splats upright in a scene', async () => {
    expect(
      await commentsOf(await convert([ply('splats', OFFSET)], 'ply', { transform: turn, upright: true })),
    ).toContain(OFFSET);
  });

  test.each([
    ['a turn', [ply('mesh', OFFSET)], 'ply', { transform: turn }],
    ['two maps', [ply('mesh', OFFSET, 'EPSG:32650'), ply('mesh', ...BY_AXIS)], 'ply', {}],
    ['two up axes', [ply('splats', OFFSET, 'Vertical axis: z'), ply('splats', OFFSET)], 'ply', {}],
    ['an STL', [ply('mesh', OFFSET)], 'stl', {}],
  ])('gives way to a warning for %s', async (_, files, format, options) => {
    const file = await convert(files, format, options);
    expect(file.warnings.filter((warning) => !warning.includes('is open'))).toEqual([
      expect.stringContaining('500000.25 4100000.125 30 was left out'),
    ]);
    expect((await open(file)).provenance).toBeUndefined();
  });
});
