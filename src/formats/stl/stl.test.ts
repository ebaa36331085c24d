import { openAsBlob } from 'node:fs';
import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { describeModel } from '../../ops/info.ts';
import { fileOf, open, refusal, trianglesOf } from '../../ops/test-files.ts';

// prettier-ignore
const TRIANGLE = [[0, 0, 0], [2, 0, 0], [0, 3, 0]];
const FACET =
  'facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2.0e+000 0 0\nvertex 0 30E-1 0\nendloop\nendfacet\n';
const TEXT = `solid vertex one\n${FACET}endsolid vertex one\n`;
const stl = (...parts) => fileOf('a.stl', ...parts);
const binary = (title, count, ...spareBits) => [
  Buffer.from(title.padEnd(80), 'latin1'),
  new Uint32Array([count]),
  ...spareBits.flatMap((bits) => [new Float32Array([0, 0, 0, ...TRIANGLE.flat()]), new Uint16Array([bits])]),
];

test.each([
  ['ASCII', stl(TEXT)],
  ['upper case with a BOM and CRLF', stl('\ufeff', TEXT.toUpperCase().replaceAll('\n', '\r\n'))],
  ['ASCII on one line', stl(`solid a ${FACET}endsolid`.replaceAll('\n', ' '))],
  ['ASCII with trailing zeros', stl(TEXT, new Uint8Array(300))],
  ['binary', stl(...binary('', 1, 0))],
  ['binary that begins with "solid"', stl(...binary('solid facet normal', 1, 0))],
  ['the same with trailing bytes', stl(...binary('solid part', 1, 0), 'endsolid')],
  ['binary that begins like another format', stl(...binary('HAIR clip', 1, 0), '\n')],
  ['binary without its count', stl(...binary('', 0, 0))],
  ['binary under another name', fileOf('a.OBJ', ...binary('ply\n', 1, 0))],
])('%s', async (_, file) => {
  const model = await open(file);
  expect(trianglesOf(model)).toEqual([TRIANGLE]);
  expect(model).toMatchObject({ upAxis: '+z', warnings: [] });
});

test('several solids, and a facet of four corners', async () => {
  const quad = TEXT.replace('vertex 0 30', 'vertex 2 3 0\nvertex 0 30');
  expect(describeModel(await open(stl(TEXT, quad)))).toMatchObject({ triangles: 3, mesh: { area: 9 } });
});

test('colours in both conventions', async () => {
  const facetColors = async (...parts) => {
    const { colors } = (await open(stl(...parts))).primitives[0];
    return [[...colors.subarray(0, 3)], [...colors.subarray(12, 15)]];
  };
  expect((await facetColors(...binary('', 2, 0x8000 | 31, 0x8000 | (31 << 10)))).flat()).toEqual([
    0, 0, 255, 255, 0, 0,
  ]);
  expect((await facetColors(...binary('COLOR=\x10\x20\x30\xff', 2, 31, 0x8000))).flat()).toEqual([
    255, 0, 0, 16, 32, 48,
  ]);
  expect((await open(stl(...binary('COLOR=\xff\0\0\xff', 1, 0)))).materials[0].baseColor).toEqual([1, 0, 0, 1]);
});

test('cut-off and lying files', async () => {
  expect(await refusal(stl(...binary('solid', 4e9, 0)))).toMatch(
    /^a.stl: it is cut off: its header promises 190,735 MiB/,
  );
  expect(await refusal(stl(TEXT.slice(0, 70)))).toBe('a.stl: it is cut off: it ends in the middle of a facet');
  expect(await refusal(stl(TEXT.replace('vertex 0 0 0\n', '')))).toBe(
    'a.stl: line 6: a facet has fewer than three vertices',
  );
  expect((await open(stl('solid\n', FACET))).warnings).toEqual([
    'The file does not end with "endsolid", and may be cut off.',
  ]);
});

test('triangles beyond the count in the header are read, with a warning', async () => {
  const blob = await openAsBlob(new URL('fixtures/stl-count-too-low.stl', import.meta.url));
  const { triangles, mesh, warnings } = describeModel(await open({ path: 'a.stl', blob }));
  expect([triangles, mesh.volume, mesh.watertight]).toEqual([12, expect.closeTo(8000), true]);
  expect(warnings).toEqual(['Its header counts 8 triangles, but it holds 12. All were read.']);
});

const random = seededRandom(1);

test.each([
  ['nothing', ''],
  ['a line feed', '\n'],
  ['zeros', new Uint8Array(150)],
  ['ones', new Uint8Array(100).fill(255)],
  ['text', 'endsolid part, exported by a program with much to say about itself. '.repeat(25)],
  ['noise', Uint8Array.from({ length: 500 }, () => 256 * random())],
])('the triangles may be followed by %s, whatever the count', async (_, trailer) => {
  for (const count of [0, 1, 3]) {
    const read = await open(stl(...binary('solid', count, 0, 0, 0), trailer));
    expect(trianglesOf(read)).toEqual([TRIANGLE, TRIANGLE, TRIANGLE]);
    if (count > 0) expect(read.warnings.length > 0).toBe(count < 3);
  }
});

test('a count that is one too high is a file that is cut off', async () => {
  expect(await refusal(stl(...binary('', 3, 0, 0)))).toMatch(/cut off: its header promises 234 bytes, but it has 184/);
});
