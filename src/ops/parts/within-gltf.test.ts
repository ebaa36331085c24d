import { describe, expect, test } from 'vitest';
import { readContainer } from '../../formats/gltf/container.ts';
import { floats, gltf } from '../../formats/gltf/test-gltf.ts';
import { shownModel } from '../../geometry/models/shown-model.ts';
import { errorsOf, shapeOf } from '../gltf-export/test-export.ts';
import { assetOf, CORPUS, corpusFiles, open, outlineOf } from '../test-files.ts';
import { runRestructureTask } from './task.ts';

const six = (...values) => Array.from({ length: 6 }, () => values);
const bounded = (accessor, min, max) => ({ ...accessor, min, max });
const attributes = { POSITION: 0, NORMAL: 1, TANGENT: 2, _HEAT: 3 };
const variants = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
const skinned = { primitives: [{ attributes: { ...attributes, JOINTS_0: 4, WEIGHTS_0: 5 } }] };

/** Every mesh is two triangles that lie apart. Parts: 0 toy, 1 face, 2 left, 3 right, 4 bone, 5 coat, 6 hat, 7 eye, 8 studs. */
const toy = gltf(
  {
    extensionsUsed: ['KHR_materials_variants', 'EXT_mesh_gpu_instancing'],
    extensions: { KHR_materials_variants: { variants: [{ name: 'Gold' }] } },
    materials: [{ name: 'wood' }, { name: 'gold' }],
    cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }],
    meshes: [
      { primitives: [{ attributes, targets: [{ POSITION: 0 }] }], extras: { targetNames: ['smile'] } },
      { primitives: [{ attributes, material: 0, extensions: variants }] },
      skinned,
    ],
    skins: [{ joints: [4] }],
    nodes: [
      { name: 'toy', children: [1, 2, 3, 4, 5, 6, 7, 8], extras: { maker: 'shop' }, translation: [0, 0, 3] },
      { name: 'face', mesh: 0 },
      { name: 'left', mesh: 1, translation: [0, 4, 0], extras: { side: 0 } },
      { name: 'right', mesh: 1, scale: [-1, 2, 1] },
      { name: 'bone' },
      { name: 'coat', mesh: 2, skin: 0 },
      { name: 'hat', mesh: 2, skin: 0 },
      { name: 'eye', camera: 0 },
      { name: 'studs', mesh: 1, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 7 } } } },
    ],
    scenes: [{ nodes: [0] }],
    animations: [
      {
        samplers: [8, 9].map((output) => ({ input: 6, output })),
        channels: [
          { sampler: 0, target: { node: 1, path: 'weights' } },
          ...[0, 4].map((node) => ({ sampler: 1, target: { node, path: 'translation' } })),
        ],
      },
    ],
  },
  [
    bounded(floats('VEC3', [0, 0, 0], [1, 0, 0], [0, 1, 0], [5, 0, 0], [6, 0, 0], [5, 1, 0]), [0, 0, 0], [6, 1, 0]),
    floats('VEC3', ...six(0, 0, 1)),
    floats('VEC4', ...six(1, 0, 0, 1)),
    floats('SCALAR', 1, 2, 3, 4, 5, 6),
    { type: 'VEC4', array: new Uint8Array(24) },
    floats('VEC4', ...six(1, 0, 0, 0)),
    bounded(floats('SCALAR', 0, 1), [0], [1]),
    floats('VEC3', [0, 0, 2], [3, 0, 1]),
    floats('SCALAR', 0, 1),
    floats('VEC3', [0, 1, 0], [2, 0, 4]),
  ],
);

/** Checks that the result is a valid file that looks as the source did, at rest and in its first clip. */
async function run(task, files = [toy]) {
  const model = await open(...files);
  const outcome = await runRestructureTask({ asset: assetOf(...files), model, ...task });
  const file = { path: 'out.glb', blob: outcome.glb };
  expect(await errorsOf(assetOf(file))).toEqual([]);
  const back = await open(file);
  for (const moment of [undefined, { clip: 0, seconds: 0.5 }])
    expect(shapeOf(shownModel(back, { edits: outcome.edits, moment }))).toEqual(
      shapeOf(shownModel(model, { ...task, only: undefined, moment })),
    );
  return { ...outcome, back, json: (await readContainer(outcome.glb)).json };
}

test('a split keeps clips, skins, morphs, extras, cameras, variants and unknown attributes', async () => {
  const edits = { variant: 'Gold', parts: { 3: { hidden: true }, 6: { deleted: true } } };
  const { back, json, made, warnings, edits: left } = await run({ operation: 'split', edits });
  expect(outlineOf(back)).toContain(
    'face 2 (face 1 1, face 2 1), left 2 (left 1 1, left 2 1), right 2, bone 0, coat 2 (coat 1 1',
  );
  expect(made.map((id) => back.parts[id].name).slice(0, 3)).toEqual(['face 1', 'face 2', 'left 1']);
  expect([left.variant, warnings, back.cameras.length, json.nodes[0].extras]).toEqual([
    'Gold',
    [],
    1,
    { maker: 'shop' },
  ]);
  const meshOf = (name) => json.meshes[json.nodes.find((node) => node.name === name).mesh];
  expect(meshOf('face 2').extras).toEqual({ targetNames: ['smile'] });
  expect(meshOf('studs 2 2').primitives[0]).toMatchObject({
    extensions: variants,
    attributes: { _HEAT: expect.any(Number) },
  });
});

test('a join of moved, mirrored and instanced parts keeps the rest of the file, and their tangents', async () => {
  const move = { position: [0, 0, 4], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const { back, json, made } = await run({ operation: 'join', only: [2, 3, 8], edits: { parts: { 3: { move } } } });
  expect(outlineOf(back)).toBe('toy 14 (face 2, left 8, bone 0, coat 2, hat 2, eye 0)');
  const { mesh, extras } = json.nodes[back.parts[made[0]].node];
  expect([extras, json.meshes[mesh].primitives.length]).toEqual([{ side: 0 }, 1]);
  expect(json.meshes[mesh].primitives[0]).toMatchObject({
    extensions: variants,
    attributes: { TANGENT: expect.any(Number) },
  });
});

test('parts of one skeleton are joined, and those that one mesh cannot move are refused', async () => {
  expect(outlineOf((await run({ operation: 'join', only: [5, 6] })).back)).toContain('coat 4, eye');
  await expect(run({ operation: 'join', only: [2, 5] })).rejects.toThrow('the same skeleton');
  await expect(run({ operation: 'join', only: [1, 2] })).rejects.toThrow('morph targets');
});

describe.skipIf(!CORPUS)('real files', () => {
  test('the milk truck still drives when it is split', async () => {
    const { made } = await run({ operation: 'split' }, await corpusFiles('data/mesh/gltf/CesiumMilkTruck.glb'));
    expect(made.length).toBeGreaterThan(1);
  });
});
