import { describe, expect, test } from 'vitest';
import { boxMesh, model, packed } from '../formats/3mf/test-package.ts';
import { binaryFbx, fbxScene } from '../formats/fbx/test-fbx.ts';
import { floats, gltf, meshOf, TRIANGLE } from '../formats/gltf/test-gltf.ts';
import { assemblyOf } from '../geometry/models/test-assembly.ts';
import { partTree } from './part-tree.ts';
import { CORPUS, corpusFiles, fileOf, open, outlineOf, trianglesOf } from './test-files.ts';

const outline = async (...files) => outlineOf(await open(...files));
const VERTICES = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n';

test("a glTF's parts lead back to its nodes and instances, and a node without a name takes its mesh's", async () => {
  const nodes = [
    { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } }, name: 'rivet' },
    { name: 'secret', mesh: 0, extensions: { KHR_node_visibility: { visible: false } } },
    { mesh: 0 },
    { name: 'frame', children: [2, 1, 0] },
    { name: 'in no scene', mesh: 0 },
  ];
  const accessors = [floats('VEC3', ...TRIANGLE), floats('VEC3', [5, 0, 0], [7, 0, 0])];
  const read = await open(gltf({ ...meshOf({}, { name: 'plate' }), nodes, scenes: [{ nodes: [3] }] }, accessors));
  expect(outlineOf(read)).toBe('frame 3 (plate 1, rivet 2 (rivet 1 1, rivet 2 1))');
  expect(read.parts.map(({ node, instance }) => `${node} ${instance ?? '-'}`)).toEqual([
    '3 -',
    '2 -',
    '0 -',
    '0 0',
    '0 1',
  ]);
  expect(read.placements.map(({ part, modelFromPrimitive }) => [part, modelFromPrimitive[12]])).toEqual([
    [1, 0],
    [3, 5],
    [4, 7],
  ]);
});

test("a glTF's variants name materials that nothing else uses", async () => {
  const mappings = [{ material: 1, variants: [1, 9] }];
  const { variants, materials } = await open(
    gltf({
      ...meshOf({ material: 0, extensions: { KHR_materials_variants: { mappings } } }),
      materials: [{ name: 'oak' }, { name: 'steel' }],
      extensions: { KHR_materials_variants: { variants: [{ name: 'Plain' }, { name: 'Plain' }] } },
    }),
  );
  expect(variants).toEqual([
    { name: 'Plain', materials: {} },
    { name: 'Plain (2)', materials: { 0: 1 } },
  ]);
  expect(materials[1].name).toBe('steel');
});

test('many small meshes share a few buffers, and each keeps its own values', async () => {
  const count = 400;
  const accessors = Array.from({ length: count }, (_, i) => floats('VEC3', [i, 0, 0], [0, 1, 0], [0, 0, 1]));
  const meshes = accessors.map((_, POSITION) => ({ primitives: [{ attributes: { POSITION } }] }));
  const read = await open(gltf({ meshes, nodes: [], scenes: [] }, accessors));
  expect(trianglesOf(read).map(([[x]]) => x)).toEqual([...accessors.keys()]);
  expect(read.parts).toHaveLength(count);
  expect(new Set(read.primitives.slice(200).map(({ positions }) => positions.buffer)).size).toBe(1);
});

test("an OBJ's groups lie in its objects, however often they and the materials are taken up again", async () => {
  const statements = [
    'f 1 2 3',
    'o box\ng lid\nusemtl a\nf 1 2 3 4\ng base\nf 1 2 3\ng unused\ng lid\nusemtl b\nf 1 3 4\nusemtl a\nf 2 3 4',
    'o wire\ng wire\nl 1 2 3',
  ];
  const read = await open(fileOf('a.obj', VERTICES + statements.join('\n')));
  expect(outlineOf(read)).toBe('Part 1 1, box 5 (lid 4, base 1), wire 0');
  expect(read.placements.find(({ primitive }) => read.primitives[primitive].kind === 'lines').part).toBe(4);
});

test('an OBJ that names every face is one part', async () => {
  const faces = Array.from({ length: 1001 }, (_, i) => `g face${i}\nf 1 2 3\n`);
  expect(await outline(fileOf('a.obj', VERTICES, ...faces))).toBe('Part 1 1001');
});

test('each solid of an STL is a part, also where all stands on one line', async () => {
  const facet = 'facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet';
  const text = `solid Tür links\n${facet}\n${facet}\nendsolid\nsolid pin ${facet}\nendsolid pin\n`;
  expect(await outline(fileOf('a.stl', text))).toBe('Tür links 2, pin 1');
  expect(await outline(fileOf('a.stl', `solid exporter\n${facet}\nendsolid\n`))).toBe('Part 1 1');
});

test("a 3MF's components nest as they do in the file", async () => {
  const uses = (...ids) => `<components>${ids.map((id) => `<component objectid="${id}"/>`).join('')}</components>`;
  const objects = `<object id="1" name="wheel">${boxMesh([[0, 0, 0, 1, 1, 1]])}</object>
    <object id="2" name="axle">${uses(1, 1)}</object><object id="3" name="cart">${uses(2, 2, 1)}</object>`;
  expect(await outline(packed(model(objects, '<item objectid="3"/><item objectid="1"/>')))).toBe(
    'cart 60 (axle 24 (wheel 12, wheel 12), axle 24 (wheel 12, wheel 12), wheel 12), wheel 12',
  );
});

test('an FBX and a USD give their names', async () => {
  expect(await outline(fileOf('a.fbx', binaryFbx(fbxScene())))).toBe('same 2, same 0');
  const mesh =
    'int[] faceVertexCounts = [3]\nint[] faceVertexIndices = [0, 1, 2]\npoint3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]';
  const layer = `#usda 1.0\ndef Xform "Lamp"\n{\ndef Mesh "Shade"\n{\n${mesh}\n}\ndef Mesh "Foot"\n{\n${mesh}\n}\n}\n`;
  expect(await outline(fileOf('a.usda', layer))).toBe('Lamp 2 (Shade 1, Foot 1)');
});

test('the models of a zip are named after their files', async () => {
  const obj = `${VERTICES}f 1 2 3`;
  expect(await outline(packed({ 'a/left.obj': obj, 'a/right.obj': obj }, 'a.zip'))).toBe('left.obj 1, right.obj 1');
});

test('a chain of 50,000 parts can be written as JSON', () => {
  const chain = assemblyOf(Array.from({ length: 50_000 }, (_, id) => ['link', id - 1, 0]));
  expect(JSON.stringify(partTree(chain)).match(/link/g)).toHaveLength(50_000);
});

describe.skipIf(!CORPUS)('in the corpus', () => {
  test('the engine has a part for each of its 82 nodes, and the names of its 29 meshes', async () => {
    const files = await corpusFiles('data/mesh/gltf/2CylinderEngine-Draco');
    const { parts, placements } = await open(...files.toSorted((a, b) => b.path.localeCompare(a.path)));
    expect(parts).toHaveLength(82);
    expect(new Set(placements.map(({ part }) => parts[part].name)).size).toBe(29);
  });
});
