import { describe, expect, test } from 'vitest';
import { readContainer } from '../../formats/gltf/container.ts';
import { floats, gltf, meshOf, TRIANGLE } from '../../formats/gltf/test-gltf.ts';
import { stillAt } from '../../geometry/animation/posed-model.ts';
import { fromAxisAngle } from '../../geometry/maths/quat.ts';
import { arrangedModel } from '../../geometry/models/arrange.ts';
import { shownModel } from '../../geometry/models/shown-model.ts';
import { everythingIn } from '../publish/test-secrets.ts';
import { assetOf, bytesOf, CORPUS, corpusFiles, fileOf, open, outlineOf, trianglesOf } from '../test-files.ts';
import { errorsOf, exported, shapeOf } from './test-export.ts';

const TURN = fromAxisAngle([1, 2, 3], 1);
const MOVE = { position: [1, 2, 3], rotation: TURN, scale: [1, 2, 0.5] };
const SHIFT = { position: [0, 5, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
const bounded = (accessor, min, max) => ({ ...accessor, min, max });
const triangle = bounded(floats('VEC3', ...TRIANGLE), [0, 0, 0], [2, 3, 0]);

/** Parts: 0 robot, 1 arm (animated), 2 hand, 3 rivets, 4 and 5 its instances, 6 bone (animated), 7 skin, 8 lamp. */
const robot = gltf(
  {
    extensionsUsed: [
      'EXT_mesh_gpu_instancing',
      'KHR_lights_punctual',
      'KHR_materials_variants',
      'KHR_animation_pointer',
    ],
    extensions: {
      KHR_lights_punctual: { lights: [{ type: 'point', name: 'bulb' }] },
      KHR_materials_variants: { variants: [{ name: 'Gold' }] },
    },
    materials: [{ name: 'glove' }, { name: 'steel' }, { name: 'gold' }],
    meshes: [
      ...meshOf({ material: 0 }).meshes,
      ...meshOf({ material: 1, extensions: { KHR_materials_variants: { mappings: [{ material: 2, variants: [0] }] } } })
        .meshes,
      ...meshOf({ attributes: { POSITION: 0, JOINTS_0: 3, WEIGHTS_0: 4 } }).meshes,
    ],
    skins: [{ joints: [4] }],
    nodes: [
      { name: 'hand', mesh: 0, translation: [0, 1, 0], extras: { note: 'grip' } },
      { name: 'arm', mesh: 1, children: [0], rotation: TURN },
      { name: 'robot', children: [1, 3, 4, 5, 6], rotation: TURN, translation: [9, 0, 0] },
      { name: 'rivet', mesh: 1, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2 } } } },
      { name: 'bone' },
      { name: 'skin', mesh: 2, skin: 0 },
      { name: 'lamp', extensions: { KHR_lights_punctual: { light: 0 } } },
    ],
    scenes: [{ nodes: [2] }],
    animations: [
      {
        samplers: [
          { input: 1, output: 5 },
          { input: 1, output: 6 },
          { input: 1, output: 7 },
        ],
        channels: [
          ...[1, 4].map((node) => ({ sampler: 0, target: { node, path: 'translation' } })),
          { sampler: 2, target: { node: 1, path: 'rotation' } },
          {
            sampler: 1,
            target: {
              path: 'pointer',
              extensions: { KHR_animation_pointer: { pointer: '/materials/1/pbrMetallicRoughness/roughnessFactor' } },
            },
          },
        ],
      },
    ],
  },
  [
    triangle,
    bounded(floats('SCALAR', 0, 1), [0], [1]),
    floats('VEC3', [5, 0, 0], [7, 0, 1]),
    { type: 'VEC4', array: new Uint8Array(12) },
    floats('VEC4', [1, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0]),
    floats('VEC3', [0, 0, 2], [3, 0, 1]),
    floats('SCALAR', 0, 1),
    floats('VEC4', [0, 0, 0, 1], [0, 1, 0, 0]),
  ],
);

const looksOf = ({ parts, placements, primitives, materials }) =>
  placements
    .map(({ part, primitive }) => {
      const { name, roughness } = materials[primitives[primitive].material];
      return `${parts[part].name}: ${name} ${roughness}`;
    })
    .sort();

async function edited(showing, file = robot) {
  const out = await exported([{ asset: assetOf(file), ...showing }]);
  expect(await errorsOf(assetOf(out))).toEqual([]);
  return { out, json: (await readContainer(out.blob)).json, back: await open(out), model: await open(file) };
}

test.each([
  ['the root', { 0: { move: MOVE } }],
  ['a node that a clip moves', { 1: { move: MOVE } }],
  ['a node below one that a clip turns', { 2: { move: MOVE } }],
  ['that node and its parent', { 1: { move: SHIFT }, 2: { move: MOVE } }],
  ['one instance, within a moved root', { 0: { move: SHIFT }, 5: { move: MOVE } }],
  ['a skinned mesh without its joint', { 7: { move: MOVE } }],
  ['a joint without its mesh', { 6: { move: MOVE } }],
])('a move of %s is written as it is shown, at rest and in a clip', async (_, parts) => {
  const { back, model } = await edited({ edits: { parts } });
  expect(shapeOf(back)).toEqual(shapeOf(arrangedModel(model, { parts })));
  const moment = { clip: 0, seconds: 0.5 };
  expect(shapeOf(stillAt(back, moment))).toEqual(shapeOf(shownModel(model, { edits: { parts }, moment })));
});

test('a part that is only shifted keeps the tree as it is, and the exploded view is not written', async () => {
  const { back, model } = await edited({ edits: { parts: { 2: { move: SHIFT } }, explode: 1 } });
  expect(outlineOf(back)).toBe(outlineOf(model));
  expect(shapeOf(back)).toEqual(shapeOf(arrangedModel(model, { parts: { 2: { move: SHIFT } } })));
});

test('materials and the variant reach only their parts, although meshes are shared', async () => {
  const edits = { variant: 'Gold', material: { roughness: 0.5 }, parts: { 1: { material: { roughness: 0.25 } } } };
  const { back, model } = await edited({ edits });
  expect(looksOf(back)).toEqual(looksOf(arrangedModel(model, edits)));
  expect(looksOf(back)).toContain('arm: gold 0.25');
  expect(back.variants.map(({ name }) => name)).toEqual(['Gold']);
});

test('hidden and deleted parts leave no trace, and the clips follow what is left', async () => {
  const parts = { 2: { hidden: true }, 4: { deleted: true }, 6: { hidden: true }, 8: { deleted: true } };
  const { out, json, back, model } = await edited({ edits: { parts } });
  expect(outlineOf(back)).toBe('robot 3 (arm 1, rivet 1 (rivet 2 1), Part 5 0, skin 1)');
  expect(String(await everythingIn([out]))).not.toMatch(/hand|glove|grip|bone|lamp|bulb|lights_punctual/);
  const { pointer } = json.animations[0].channels.at(-1).target.extensions.KHR_animation_pointer;
  expect(json.materials[pointer.split('/')[2]].name).toBe('steel');
  const moment = { clip: 0, seconds: 1 };
  expect(shapeOf(stillAt(back, moment))).toEqual(shapeOf(shownModel(model, { edits: { parts }, moment })));
});

test('a selection keeps the nodes above it and its joints, without their meshes', async () => {
  expect(outlineOf((await edited({ only: [2, 7] })).back)).toBe('robot 2 (arm 1 (hand 1), bone 0, skin 1)');
});

test('the vertices of a hidden part go, although it shares an accessor and a view with a shown one', async () => {
  const secret = new Float32Array([1234.5]);
  const positions = bounded(floats('VEC3', ...TRIANGLE, [secret[0], 0, 0]), [0, 0, 0], [secret[0], 3, 0]);
  const indices = [
    [0, 1, 2],
    [1, 2, 3],
  ].map((corners) => ({ type: 'SCALAR', array: new Uint16Array(corners) }));
  const meshes = [1, 2].flatMap((index) => meshOf({ indices: index }).meshes);
  const file = gltf({ meshes, nodes: [{ mesh: 0 }, { mesh: 1 }], scenes: [{ nodes: [0, 1] }] }, [
    positions,
    ...indices,
  ]);
  const { out, back } = await edited({ edits: { parts: { 1: { hidden: true } } } }, file);
  expect(trianglesOf(back)).toEqual([TRIANGLE]);
  const bytes = Buffer.from(await bytesOf(out));
  expect([bytes.includes(Buffer.from(secret.buffer)), bytes.includes('1234.5')]).toEqual([false, false]);
});

test('two copies of a file can leave out different parts', async () => {
  const asset = assetOf(robot);
  const out = await exported([2, 3].map((id) => ({ asset, edits: { parts: { [id]: { hidden: true } } } })));
  expect(await errorsOf(assetOf(out))).toEqual([]);
  expect(trianglesOf(await open(out))).toHaveLength(4 + 3);
});

test.each(['glb', 'obj', 'stl', 'ply', '3mf'])('a %s takes the edits, the selection and the pose', async (format) => {
  const showing = {
    edits: { parts: { 1: { move: MOVE }, 2: { hidden: true } } },
    only: [1, 7],
    moment: { clip: 0, seconds: 0.5 },
  };
  const back = await open(await exported([{ asset: assetOf(robot), ...showing }], { format }));
  expect(shapeOf(back)).toEqual(shapeOf(shownModel(await open(robot), showing)));
  expect(shapeOf(back)).toHaveLength(2);
  expect(shapeOf(back)).not.toEqual(shapeOf(shownModel(await open(robot), { ...showing, moment: undefined })));
});

test('another format becomes a GLB with its tree, less what is hidden', async () => {
  const obj = fileOf('a.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\no box\ng lid\nf 1 2 3\ng secret\nf 1 2 3\no pin\nf 3 2 1\n');
  const edits = { parts: { 0: { move: MOVE }, 1: { move: MOVE }, 2: { hidden: true } } };
  const { back, model } = await edited({ edits }, obj);
  expect(outlineOf(back)).toBe('box 1 (lid 1), pin 1');
  expect(shapeOf(back)).toEqual(shapeOf(arrangedModel(model, edits)));
});

describe.skipIf(!CORPUS)('in the corpus', () => {
  test("the engine's subassembly keeps its Draco data when it is exported alone", async () => {
    const files = await corpusFiles('data/mesh/gltf/2CylinderEngine-Draco');
    const asset = assetOf(...files.toSorted((a, b) => b.path.localeCompare(a.path)));
    const model = await open(...asset.files);
    const only = [model.parts.findLastIndex(({ end, parent }, id) => parent >= 0 && end > id + 3)];
    const out = await exported([{ asset, only }]);
    expect(await errorsOf(assetOf(out))).toEqual([]);
    expect(shapeOf(await open(out))).toEqual(shapeOf(arrangedModel(model, {}, only)));
    expect((await readContainer(out.blob)).json.extensionsRequired).toEqual(['KHR_draco_mesh_compression']);
  });
});
