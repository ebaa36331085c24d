import { describe, expect, test } from 'vitest';
import { describeModel } from '../../ops/info.ts';
import { fileOf, open, PNG_START, refusal, trianglesOf } from '../../ops/test-files.ts';
import { CHUNK_BYTES } from '../bytes/read.ts';
import { findLibraries } from './names.ts';

const obj = (...parts) => fileOf('a.obj', ...parts);
const VERTICES = 'v 0 0 0\nv 2 0 0\nv 0 3 0\n';
const PLAIN = `${VERTICES}f 1 2 3\n`;
// prettier-ignore
const TRIANGLE = [[0, 0, 0], [2, 0, 0], [0, 3, 0]];

test.each([
  ['plain', obj(PLAIN)],
  ['with a BOM and CRLF', obj('\ufeff', PLAIN.replaceAll('\n', '\r\n'))],
  ['with CR alone', obj(PLAIN.replaceAll('\n', '\r'))],
  ['with no-break spaces', obj(PLAIN.replaceAll(' ', '\u00a0'))],
  ['in UTF-16', obj(Buffer.from(`\ufeff${PLAIN}`, 'utf16le'))],
  ['with tabs and no last line end', obj(PLAIN.replaceAll(' ', '\t').trim())],
  ['with comments and continued lines', obj('v 0 0 0 # a\nv 2 \\\n0 0\n  v 0 3 0\nf 1 2\\\r\n3#b')],
  ['with negative indices between vertices', obj('v 9 9 9\n', VERTICES, 'f -3 -2 -1\nv 8 8 8\n')],
  ['with its face first', obj('f 1 2 3\n', VERTICES)],
  ['with weights and decimal commas', obj('v 0,0 0 0 1\nv 2,0 0 0 1\nv 0 0,3e1 0 1\nf 1 2 3')],
  ['with indices of normals that it lacks', obj(VERTICES, 'f 1/1/1 2//2 3/0/\n')],
  ['under another name', fileOf('Büste 1.STL', PLAIN)],
])('a triangle %s', async (_, file) => {
  const model = await open(file);
  expect(trianglesOf(model)).toEqual([TRIANGLE]);
  expect(model).toMatchObject({ upAxis: '+y', warnings: [] });
});

test('a vertex is split only where its corners differ', async () => {
  const rest = 'v 2 3 0\nvn 0 0 5\nvt 0 0\nvt 1 0.25\nf 1/1/1 2/1/1 3/1/1\nf 2/2/1 4/1/1 3/1/1';
  const [{ indices, uvs, normals }] = (await open(obj(VERTICES, rest))).primitives;
  expect([...indices]).toEqual([0, 1, 2, 3, 4, 2]);
  expect([...uvs[0]]).toEqual([0, 1, 0, 1, 0, 1, 1, 0.75, 0, 1]);
  expect([...normals.subarray(0, 3)]).toEqual([0, 0, 1]);
});

test('corners without a normal take that of their faces', async () => {
  const [{ normals }] = (await open(obj(VERTICES, 'vn 1 0 0\nvn 0 0 0\nf 1//1 2//2 3'))).primitives;
  expect([...normals]).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 1]);
});

// prettier-ignore
test.each([
  ['a dart', [[0, 0], [2, 1], [4, 0], [2, 3]], 4],
  ['a U', [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]], 7],
])('%s keeps its area and winding from any first corner, in any plane', async (_, outline, area) => {
  for (const place of [([u, v]) => [u, v, 1], ([u, v]) => [v, u, 1], ([u, v]) => [1, u, v], ([u, v]) => [u, 1, v]]) {
    const facing = Math.sign(describeModel(await open(obj([[0, 0], [1, 0], [0, 1]].map((p) => `v ${place(p).join(' ')}\n`).join(''), 'f 1 2 3'))).mesh.volume);
    for (const start of outline.keys()) {
      const face = outline.map((_, i) => 1 + ((i + start) % outline.length)).join(' ');
      const { triangles, mesh } = describeModel(await open(obj(outline.map((p) => `v ${place(p).join(' ')}\n`).join(''), `f ${face}`)));
      expect([triangles, mesh.area]).toEqual([outline.length - 2, area]);
      expect(mesh.volume).toBeCloseTo((facing * area) / 3);
    }
  }
});

test('lines, points and bare vertices', async () => {
  expect(describeModel(await open(obj(PLAIN, 'l 1 2 3\nl 1/1 3/1\np 1 -1')))).toMatchObject({
    triangles: 1,
    curves: 2,
    points: 2,
  });
  const cloud = await open(obj(VERTICES));
  expect(describeModel(cloud).points).toBe(3);
  expect(cloud.materials[0].baseColor).toEqual([1, 1, 1, 1]);
});

test.each(['1 0.2 0', '255 51 0'])('vertex colours written as %s', async (color) => {
  const model = await open(obj(`v 0 0 0\nv 2 0 0 ${color}\nv 0 3 0\nf 1 2 3`));
  expect([...model.primitives[0].colors]).toEqual([255, 255, 255, 255, 255, 51, 0, 255, 255, 255, 255, 255]);
  expect(model.materials[0].baseColor).toEqual([1, 1, 1, 1]);
});

test('coordinates in the millions keep their millimetres', async () => {
  const model = await open(
    obj('v 500000.001 5400000.002 3\nv 500001.003 5400000.004 3\nv 500000.005 5400001.006 3\nf 1 2 3'),
  );
  expect(Math.max(...model.primitives[0].positions.map(Math.abs))).toBeLessThan(4);
  expect(trianglesOf(model)[0][2][1]).toBeCloseTo(5400001.006, 6);
});

test('triangles with a corner that is no number are dropped and counted', async () => {
  const model = await open(obj(PLAIN, 'v nan 0 0\nv 1e300 0 0\nf 1 2 4\nf 1 2 5'));
  expect(trianglesOf(model)).toEqual([TRIANGLE]);
  expect(model.warnings).toEqual(['Triangles whose positions are not numbers were dropped: 2.']);
});

test.each([
  ['f 1 2 4', 'line 4: vertex 4 is out of range: the file has 3'],
  ['f 1 2 4294967297', 'line 4: vertex 4294967297 is out of range: the file has 3'],
  ['f 1 2 -4', 'line 4: index -4 is out of range: only 3 come before it'],
  ['f 0 1 2', 'line 4: "0" is not the index of a vertex; they count from 1'],
  ['f 1 2 3.5', 'line 4: "3.5" is not the index of a vertex; they count from 1'],
  ['vt 0 0\nf 1/1 2/1 3/2', 'line 5: texture coordinate 2 is out of range: the file has 1'],
  ['f 1 2', 'line 4: the file is cut off'],
  ['v 1 2', 'line 4: the file is cut off'],
  ['v 1 2\nf 1 2 3', 'line 4: a number is missing'],
])('%j is refused', async (rest, reason) => {
  expect(await refusal(obj(VERTICES, rest))).toBe(`a.obj: ${reason}`);
});

describe('materials', () => {
  const user = (library) => fileOf('m/a.obj', `mtllib ${library}\n${VERTICES}vt 0 0\nusemtl Red paint\nf 1/1 2/1 3/1`);
  const materialOf = async (statements, ...others) =>
    (await open(user('a.mtl'), fileOf('m/a.mtl', `newmtl Red paint\n${statements}`), ...others)).materials[0];

  test('side files in another case, with spaces, accents and backslashes', async () => {
    const library = fileOf(
      'm/my lib.MTL',
      Buffer.from(
        'newmtl Red paint\r\nKd 0 0 0\r\nmap_Kd -s 2 4 1 -o 0.5 0.25 -clamp on .\\Maps\\bl\xe9 1.PNG',
        'latin1',
      ),
    );
    const model = await open(user('My Lib.mtl'), library, fileOf('m/maps/ble\u0301 1.png', PNG_START));
    expect(model.warnings).toEqual([]);
    expect(model.images).toMatchObject([{ mimeType: 'image/png' }]);
    expect(model.materials[0]).toMatchObject({
      baseColor: [1, 1, 1, 1],
      baseColorTexture: { image: 0, wrap: ['clamp-to-edge', 'clamp-to-edge'], transform: [2, 0, 0, 4, 0.5, -3.25] },
    });
  });

  test("a path on the author's machine is found by name", async () => {
    const material = await materialOf('map_Kd C:\\Users\\me\\wood.png', fileOf('textures/wood.png', PNG_START));
    expect(material.baseColorTexture.image).toBe(0);
  });

  test('a name matches however its accents are composed', async () => {
    const obj = fileOf('a.obj', 'mtllib a.mtl\nusemtl caf\u00e9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    const { materials } = await open(obj, fileOf('a.mtl', 'newmtl cafe\u0301\nKd 1 0 0\n'));
    expect(materials[0].baseColor).toEqual([1, 0, 0, 1]);
  });

  test('what is missing gives a warning', async () => {
    expect((await open(user('a.mtl'))).warnings).toEqual(['The material file "a.mtl" is missing.']);
    expect((await open(user('a.mtl'), fileOf('m/a.mtl', 'newmtl Blue'))).warnings).toEqual([
      'The material "Red paint" is not in the material file.',
    ]);
    expect((await open(user('a.mtl'), fileOf('m/a.mtl', 'newmtl Red\u00a0paint\0'))).warnings).toEqual([]);
    const model = await open(user('a.mtl'), fileOf('m/a.mtl', 'newmtl Red paint\nKd 1 0 0\nmap_Kd gone.jpg'));
    expect(model.warnings).toEqual(['The texture "gone.jpg" is missing.']);
    expect(model.materials[0].baseColor).toEqual([1, 0, 0, 1]);
  });

  test('opacity, gloss and colour space', async () => {
    expect(await materialOf('d 0.5\nNs 30')).toMatchObject({ alphaMode: 'blend', roughness: 0.5 });
    expect((await materialOf('Tr 0.25')).baseColor[3]).toBe(0.75);
    expect((await materialOf('Tr 1')).alphaMode).toBe('opaque');
    expect((await materialOf('Kd 0,5')).baseColor[2]).toBeCloseTo(0.214, 3);
  });

  test('libraries are found anywhere in a long file, but not in comments', async () => {
    for (const at of [CHUNK_BYTES - 3, CHUNK_BYTES + 4093, CHUNK_BYTES + 4096]) {
      const text = `${'# mtllib no.mtl'.padEnd(at - 1, '-')}\nmtllib a b.mtl "c.mtl"\n`;
      expect(await findLibraries(new Blob([text]))).toEqual(['a b.mtl', 'c.mtl']);
    }
  });
});

describe('files that were joined end to end', () => {
  const part = (x, end) => `\ufeffv ${x} 0 0\nv ${x + 1} 0 0\nv ${x} 1 0\nf -3 -2 -1${end}`;

  test.each(['\n', '\r\n', ''])('keep every vertex when the first ends in %j', async (end) => {
    for (const encoding of ['utf8', 'utf16le']) {
      const { mesh } = describeModel(await open(obj(Buffer.from(part(0, end) + part(5, end), encoding))));
      expect(mesh).toMatchObject({ area: 1, components: 2 });
    }
  });

  test('keep every library and material', async () => {
    const joined = obj(PLAIN, '\ufeffmtllib a.mtl\nusemtl b\nf 3 2 1\n');
    expect(await findLibraries(joined.blob)).toEqual(['a.mtl']);
    const { materials } = await open(joined, fileOf('a.mtl', '\ufeffnewmtl a\nKd 1 0 0', '\ufeffnewmtl b\nKd 0 1 0\n'));
    expect(materials[1]).toMatchObject({ name: 'b', baseColor: [0, 1, 0, 1] });
  });

  test('open as STL too', async () => {
    const solid =
      '\ufeffsolid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\nendloop\nendfacet\nendsolid';
    expect(trianglesOf(await open(fileOf('a.stl', solid, solid, '\n', solid)))).toEqual([TRIANGLE, TRIANGLE, TRIANGLE]);
  });
});

describe("ZBrush's polypaint", () => {
  const [FACE, PAINT] = ['f -3 -2 -1\n', '#MRGB ffff00000000ff00\r\n#MRGB 800000FF\r\n'];
  const [RGB, WHITE] = [['ff0000ff', '00ff00ff', '0000ffff'], Array(3).fill('ffffffff')];
  const colorsOf = ({ colors }) => colors && Buffer.from(colors).toString('hex').match(/.{8}/g);

  test.each([
    ['after its vertices', [VERTICES, PAINT, FACE], RGB],
    ['after its faces', [VERTICES, FACE, PAINT], RGB],
    ['before its vertices', [PAINT, VERTICES, FACE], RGB],
    ['of the second object alone', [VERTICES, FACE, VERTICES, PAINT, FACE], [...WHITE, ...RGB]],
    ['of two objects in one block', [VERTICES, FACE, VERTICES, FACE, PAINT, PAINT], [...RGB, ...RGB]],
    ['with too few colours', [VERTICES, '#MRGB ffff0000\n', FACE], [RGB[0], ...WHITE.slice(1)]],
    ['that is only a remark', [VERTICES, '#MRGB block follows\n', FACE], undefined],
  ])('%s', async (_, parts, colors) => {
    expect(colorsOf((await open(obj(...parts))).primitives[0])).toEqual(colors);
  });

  test('leaves the colour of an unpainted material', async () => {
    const file = obj('mtllib a.mtl\n', VERTICES, PAINT, FACE, 'usemtl red\n', VERTICES, FACE);
    const { primitives, materials } = await open(file, fileOf('a.mtl', 'newmtl red\nKd 1 0 0'));
    expect(primitives.map(colorsOf)).toEqual([RGB, undefined]);
    expect(materials[1].baseColor).toEqual([1, 0, 0, 1]);
  });
});
