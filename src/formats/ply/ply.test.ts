import { describe, expect, test } from 'vitest';
import { SH_DC } from '../../geometry/splats/splats.ts';
import { describeModel } from '../../ops/info.ts';
import { fileOf, open, PNG_START, refusal, splatsOf, trianglesOf } from '../../ops/test-files.ts';

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'];
const SETTERS = { uchar: 'Uint8', ushort: 'Uint16', int: 'Int32', float: 'Float32', double: 'Float64' };

/** Elements are [name, properties, rows]. A list's value is an array. */
function plyParts(encoding, elements, { lineEnd = '\n', comments = [] } = {}) {
  const declared = elements.flatMap(([name, properties, rows]) => [
    `element ${name} ${rows.length}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  const header = ['ply', `format ${encoding} 1.0`, ...comments, ...declared, 'end_header', ''].join(lineEnd);
  const rows = elements.flatMap(([, properties, all]) =>
    all.map((row) =>
      row.flatMap((value, i) => {
        const [type, countType, itemType] = properties[i].split(' ');
        return type === 'list'
          ? [[countType, value.length], ...value.map((item) => [itemType, item])]
          : [[type, value]];
      }),
    ),
  );
  if (encoding === 'ascii') return [header, rows.map((row) => row.map(([, value]) => value).join(' ')).join(lineEnd)];
  const values = rows.flat();
  const view = new DataView(new ArrayBuffer(8 * values.length));
  let at = 0;
  for (const [type, value] of values) {
    view[`set${SETTERS[type]}`](at, value, encoding === 'binary_little_endian');
    at += SETTERS[type].match(/\d+/)[0] / 8;
  }
  return [header, view.buffer.slice(0, at)];
}
const ply = (...all) => fileOf('a.ply', ...plyParts(...all));
const typed = (type, names) => names.split(' ').map((name) => `${type} ${name}`);
const XYZ = typed('float', 'x y z');
const INDICES = 'list uchar int vertex_indices';
// prettier-ignore
const SQUARE = [[0, 0, 0], [2, 0, 0], [2, 3, 0], [0, 3, 0]];
const VERTICES = ['vertex', XYZ, SQUARE];
const QUAD = ['face', [INDICES], [[[0, 1, 2, 3]]]];
const corners = (...indices) => indices.map((i) => SQUARE[i]);

describe.each(ENCODINGS)('%s meshes', (encoding) => {
  test.each(['\n', '\r\n', '\r'])(
    'with a header whose lines end in %j and a body that begins with a line feed',
    async (lineEnd) => {
      const vertices = ['vertex', ['uchar flags', ...XYZ], SQUARE.map((point) => [10, ...point])];
      const model = await open(ply(encoding, [vertices, QUAD], { lineEnd }));
      expect(trianglesOf(model)).toEqual([corners(0, 1, 2), corners(0, 2, 3)]);
      expect(model).toMatchObject({ upAxis: '+y', warnings: [] });
    },
  );

  test('faces first, under the other name, among other elements and properties', async () => {
    const notes = [
      'note',
      ['list uchar float values', 'int id'],
      [
        [[1, 2], 3],
        [[], 4],
      ],
    ];
    const faces = ['face', ['uchar flags', 'list ushort ushort vertex_index'], [[7, [2, 1, 0]]]];
    expect(trianglesOf(await open(ply(encoding, [notes, faces, ['empty', [], []], VERTICES])))).toEqual([
      corners(2, 1, 0),
    ]);
  });

  test('strips keep their winding, and edges are lines', async () => {
    const strips = ['tristrips', ['list int int vertex_indices'], [[[0, 1, 3, 2, -1, 1, 1, 3, 2]]]];
    const model = await open(ply(encoding, [VERTICES, strips, ['edge', typed('int', 'vertex1 vertex2'), [[0, 2]]]]));
    expect(trianglesOf(model)).toEqual([corners(0, 1, 3), corners(3, 1, 2), corners(3, 1, 2)]);
    expect(describeModel(model).curves).toBe(1);
  });

  test.each([
    ['uchar', [255, 51, 1]],
    ['float', [1, 0.2, 1 / 255]],
    ['float', [255, 51, 1]],
    ['ushort', [65535, 13107, 257]],
  ])('points with colours as %s %j', async (type, color) => {
    const model = await open(
      ply(encoding, [
        ['vertex', [...XYZ, ...typed(type, 'red green blue')], [[1, 2, 3, ...color]]],
        ['face', [INDICES], []],
      ]),
    );
    expect(model.primitives).toMatchObject([{ kind: 'points', colors: new Uint8Array([255, 51, 1, 255]) }]);
    expect(model.materials[0].baseColor).toEqual([1, 1, 1, 1]);
  });

  test('colours per face', async () => {
    const faces = [
      'face',
      [INDICES, ...typed('uchar', 'red green blue')],
      [
        [[0, 1, 2], 9, 0, 0],
        [[0, 2, 3], 7, 0, 0],
      ],
    ];
    const [{ indices, colors }] = (await open(ply(encoding, [VERTICES, faces]))).primitives;
    expect([...indices].map((vertex) => colors[4 * vertex])).toEqual([9, 9, 9, 7, 7, 7]);
  });

  test('texture coordinates per corner, with a texture per face', async () => {
    const uvs = [0, 0, 1, 0, 1, 0.25];
    const faces = [
      'face',
      [INDICES, 'list uchar float texcoord', 'int texnumber'],
      [
        [[0, 1, 2], uvs, 1],
        [[0, 2, 3], uvs, 0],
      ],
    ];
    const file = ply(encoding, [VERTICES, faces], {
      comments: ['comment TextureFile gone.png', 'comment TextureFile my map.png'],
    });
    const model = await open(file, fileOf('My Map.png', PNG_START));
    expect([...model.primitives[0].uvs[0]]).toEqual([0, 1, 1, 1, 1, 0.75]);
    expect(model.materials.map((material) => material.baseColorTexture?.image)).toEqual([0, undefined]);
    expect(model.warnings).toEqual(['The texture "gone.png" is missing.']);
  });

  test('doubles far out keep their precision, though the first point is a zero', async () => {
    const points = [[0, 0, 0], ...Array.from({ length: 9 }, (_, i) => [5e5 + i / 1000, 5e6, 0])];
    const model = await open(ply(encoding, [['vertex', typed('double', 'x y z'), points]]));
    expect(describeModel(model).bounds.max[0]).toBeCloseTo(500000.008, 6);
  });

  test('rows and lists that span several chunks', async () => {
    const count = 180_000;
    const points = Array.from({ length: count }, (_, i) => [(i >> 1) / 128, i & 1, 0]);
    const faces = Array.from({ length: count - 2 }, (_, i) => [[i, i + 1, i + 2]]);
    const strips = ['tristrips', ['list int double vertex_indices'], [[[...points.keys()]]]];
    const file = ply(encoding, [
      ['vertex', typed('double', 'x y z'), points],
      ['face', ['list uchar double vertex_indices'], faces],
      strips,
    ]);
    expect(describeModel(await open(file))).toMatchObject({
      triangles: 2 * (count - 2),
      mesh: { area: (count - 2) / 128 },
    });
  });

  test('faults', async () => {
    const [header, body] = plyParts(encoding, [VERTICES, QUAD]);
    expect(await refusal(fileOf('a.ply', header, body.slice(0, -2)))).toMatch(/^a.ply: it is cut off/);
    expect(await refusal(fileOf('a.ply', header.replace('vertex 4', 'vertex 90000000'), body))).toMatch(
      /its header promises/,
    );
    expect(await refusal(fileOf('a.ply', header.slice(0, -5)))).toBe('a.ply: its header is cut off');
    for (const index of [4, -1]) {
      const file = ply(encoding, [VERTICES, ['face', [INDICES], [[[0, 1, index]]]]]);
      expect(await refusal(file)).toBe(`a.ply: an index is out of range: ${index}, with 4 vertices`);
    }
  });
});

test('an ASCII row with a value too few is refused, and one with too many is warned of', async () => {
  const [header] = plyParts('ascii', [VERTICES]);
  expect(await refusal(fileOf('a.ply', header, '0 0 0\n1.0 1.0\n2 2 2\n3 3 3\n'))).toBe(
    'a.ply: line 9: it has fewer values than the header lists',
  );
  const model = await open(fileOf('a.ply', '\ufeff', header, '0 0 0 9\n1 1 1\n\n2 2\n2\n3 3 3\n'));
  expect([...model.primitives[0].positions]).toEqual([0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]);
  expect(model.warnings).toEqual(['The file has more values than its header lists; the rest were ignored.']);
});

describe.each(ENCODINGS)('%s splats', (encoding) => {
  const SPLAT = {
    x: 1,
    y: 2,
    z: 3,
    f_dc_0: 4,
    f_dc_1: 5,
    f_dc_2: 6,
    opacity: 0,
    scale_0: -1,
    scale_1: -2,
    scale_2: -3,
    rot_0: 7,
    rot_1: 8,
    rot_2: 9,
    rot_3: 10,
  };
  const rest = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f_rest_${i}`, i]));
  const splatPly = (splats, type = 'float') => {
    const names = Object.keys(splats[0])
      .filter((name) => splats[0][name] !== undefined)
      .reverse();
    const camera = ['camera', ['list uchar float values'], [[[1, 2]]]];
    return ply(encoding, [
      camera,
      ['vertex', typed(type, names.join(' ')), splats.map((each) => names.map((name) => each[name]))],
      camera,
    ]);
  };

  test.each([0, 9, 24, 45])('with %i higher SH values, in any order, between other elements', async (count) => {
    const perChannel = count / 3;
    for (const type of ['float', 'double']) {
      expect(await splatsOf(splatPly([{ ...SPLAT, ...rest(count) }], type))).toEqual({
        positions: [1, 2, 3],
        dc: [4, 5, 6],
        opacities: [0.5],
        logScales: [-1, -2, -3],
        rotations: [7, 8, 9, 10],
        sh: Array.from({ length: perChannel }, (_, k) => [k, perChannel + k, 2 * perChannel + k]).flat(),
      });
    }
  });

  test('degree 4 is cut to 3, and a count that is no degree is refused', async () => {
    const file = splatPly([{ ...SPLAT, ...rest(72) }]);
    expect((await splatsOf(file)).sh.slice(-3)).toEqual([14, 38, 62]);
    expect((await open(file)).warnings).toEqual(['Spherical harmonics of degree 4 were cut to degree 3.']);
    expect(await refusal(splatPly([{ ...SPLAT, ...rest(10) }]))).toMatch(/10 spherical harmonics/);
    expect(await refusal(splatPly([{ ...SPLAT, rot_3: undefined }]))).toBe(
      'a.ply: its vertex element has no property "rot_3"',
    );
  });

  test('flat splats, plain colours and infinite opacity', async () => {
    const flat = { ...SPLAT, scale_2: undefined, f_dc_0: undefined, red: 1, green: 0.5, blue: 0, opacity: Infinity };
    const { logScales, opacities, dc } = await splatsOf(splatPly([flat]));
    expect(Math.exp(logScales[2] - logScales[1])).toBeCloseTo(1e-4, 8);
    expect(opacities).toEqual([1]);
    expect(dc[0] * SH_DC).toBeCloseTo(0.5);
  });

  test('a NaN position is dropped and counted, even first, and a huge scale is kept', async () => {
    const model = await open(
      splatPly([
        { ...SPLAT, x: NaN },
        { ...SPLAT, scale_0: 80 },
      ]),
    );
    expect(model.upAxis).toBe('-y');
    expect(describeModel(model)).toMatchObject({
      splats: 1,
      bounds: { min: [1, 2, 3], max: [1, 2, 3] },
      warnings: ['Splats with values that are not numbers were dropped: 1.'],
    });
  });
});
