import { describe, expect, test } from 'vitest';
import { readContainer } from '../../../formats/gltf/container.ts';
import { DraftMeshes } from '../../../formats/gltf/draft/meshes.ts';
import { floats, gltf } from '../../../formats/gltf/test-gltf.ts';
import * as bounds from '../../../geometry/maths/bounds.ts';
import * as mat4 from '../../../geometry/maths/mat4.ts';
import * as vec3 from '../../../geometry/maths/vec3.ts';
import { mergeTriangles } from '../../../geometry/meshes/merge-triangles.ts';
import { shownModel } from '../../../geometry/models/shown-model.ts';
import { openSource } from '../../gltf-export/open-source.ts';
import { errorsOf } from '../../gltf-export/test-export.ts';
import { groupFiles } from '../../group-files.ts';
import { crossingPairs } from '../../remesh/test-crossings.ts';
import { judge, NO_FAULTS } from '../../remesh/test-judge.ts';
import { box } from '../../remesh/test-shapes.ts';
import { assetOf, CORPUS, corpusFiles, open, outlineOf } from '../../test-files.ts';
import { listHoles } from '../repair-model.ts';
import { runRepairTask, runShapeTask } from '../tasks.ts';
import { bodiesOf } from '../test-damage.ts';

const TURN = [0.1, 0.5, 0.3, Math.sqrt(0.65)];
const MIDWAY = { clip: 0, seconds: 0.5 };

/** Each is linear in the position, so a vertex within a triangle has a known value. */
const FIELDS = {
  TEXCOORD_0: ([x, y]) => [x / 4, y / 4],
  TEXCOORD_2: ([, y, z]) => [z, y],
  COLOR_1: ([x, , z]) => [x / 4, 0.5, z / 4],
  _HEAT: ([x, y, z]) => [x + 2 * y + 3 * z],
};
const shiftAt = ([x, y]) => [0, 0, (x + y) / 8];
const upperWeight = ([, y]) => y / 2;

const boxed = (values) => ({ ...floats('VEC3', ...values), ...bounds.ofPositions(Float32Array.from(values.flat())) });

/** A glTF with a mesh for each list of triangles. Each has every kind of attribute. Its first accessors are for clips. */
function fileOf(meshes, json, { isRigged = false, primitive = {} } = {}) {
  const accessors = [
    { ...floats('SCALAR', 0, 1), min: [0], max: [1] },
    floats('VEC3', [0, 0, 0], [2, 0, 4]),
    floats('SCALAR', 0, 1),
  ];
  const add = (accessor) => accessors.push(accessor) - 1;
  const written = meshes.map((triangles) => {
    const points = triangles.flat();
    const normals = triangles.flatMap(([a, b, c]) =>
      Array(3).fill(vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)))),
    );
    const attributes = {
      POSITION: add(boxed(points)),
      NORMAL: add(floats('VEC3', ...normals)),
      TANGENT: add(floats('VEC4', ...normals.map((normal) => [...vec3.squareTo(normal)[0], 1]))),
      _FEATURE_ID_0: add(floats('SCALAR', ...points.map(([x]) => (x > 0.7 ? 9 : 4)))),
    };
    for (const [name, field] of Object.entries(FIELDS))
      attributes[name] = add(floats(['SCALAR', 'VEC2', 'VEC3'][field(points[0]).length - 1], ...points.map(field)));
    attributes.TEXCOORD_1 = attributes.TEXCOORD_0;
    attributes.COLOR_0 = add({ type: 'VEC4', normalized: true, array: new Uint8Array(4 * points.length).fill(200) });
    if (!isRigged) return { primitives: [{ attributes, ...primitive }] };
    const weights = points.map((point) => Math.round(65_535 * upperWeight(point)));
    const joints = weights.flatMap((upper) => [0, Number(upper > 0), 0, 0]);
    attributes.JOINTS_0 = add({ type: 'VEC4', array: Uint8Array.from(joints) });
    const array = Uint16Array.from(weights.flatMap((upper) => [65_535 - upper, upper, 0, 0]));
    attributes.WEIGHTS_0 = add({ type: 'VEC4', normalized: true, array });
    const targets = [{ POSITION: add(boxed(points.map(shiftAt))) }];
    return { name: 'skin', extras: { targetNames: ['lean'] }, primitives: [{ attributes, targets, ...primitive }] };
  });
  return gltf({ meshes: written, ...json }, accessors);
}

const clip = (...channels) => [
  {
    name: 'wave',
    samplers: channels.map(([, path]) => ({ input: 0, output: path === 'weights' ? 2 : 1 })),
    channels: channels.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
  },
];

/** The result as a model and as JSON, once gltf-validator has passed it. */
async function read(glb) {
  const file = { path: 'out.glb', blob: glb };
  expect(await errorsOf(assetOf(file))).toEqual([]);
  const meshes = await DraftMeshes.of((await openSource(assetOf(file)))[0]);
  /** Each vertex of a primitive, by attribute. */
  const verticesOf = ({ attributes, targets = [] }) => {
    const all = Object.entries({ ...attributes, ...(targets[0] && { shift: targets[0].POSITION }) });
    const at = (index, vertex, width = meshes.accessors.width(index)) =>
      Array.from(meshes.accessors.floats(index, width).subarray(width * vertex, width * (vertex + 1)));
    return Array.from({ length: meshes.accessors.count(attributes.POSITION) }, (_, vertex) =>
      Object.fromEntries(all.map(([name, index]) => [name, at(index, vertex)])),
    );
  };
  return { back: await open(file), json: (await readContainer(glb)).json, verticesOf };
}

async function repaired(file, task = {}) {
  const outcome = await runRepairTask({ name: 'a', asset: assetOf(file), model: await open(file), work: {}, ...task });
  return { ...outcome, ...(await read(outcome.glb)), before: (await readContainer(file.blob)).json };
}

/** The volume of each piece of a sound solid. */
function piecesOf(model, showing?) {
  const { mesh } = mergeTriangles(shownModel(model, showing));
  const { faults, parts } = judge(mesh);
  expect(faults).toEqual(NO_FAULTS);
  if (!showing) expect(crossingPairs(mesh)).toEqual([]);
  return parts;
}

const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));
const overlapping = [...box(), ...box([0.5, 0.5, 0.5], [2, 2, 2])];
const variants = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };

describe('a rigged glTF', () => {
  const figure = (triangles, more = {}) =>
    fileOf(
      [triangles],
      {
        asset: { version: '2.0', extras: { shop: 7 } },
        extras: { scene: 'stage' },
        extensionsUsed: ['KHR_materials_variants', 'ACME_tags'],
        extensions: { KHR_materials_variants: { variants: [{ name: 'Gold' }] }, ACME_tags: { accessor: 2 } },
        materials: [{ name: 'wood', extras: { grain: 1 } }, { name: 'gold' }],
        cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }],
        skins: [{ name: 'rig', joints: [1, 2] }],
        nodes: [
          { name: 'figure', mesh: 0, skin: 0, extras: { side: 'left' }, ...more },
          { name: 'hip', children: [2], rotation: TURN },
          { name: 'chest' },
          { name: 'eye', camera: 0 },
        ],
        scenes: [{ name: 'stage', nodes: [0, 1, 3] }],
        animations: clip([2, 'translation'], [0, 'weights']),
      },
      { isRigged: true, primitive: { material: 0, extensions: variants, extras: { layer: 2 } } },
    );

  test('keeps all its JSON but for its vertices', async () => {
    const { json, before, edits, warnings } = await repaired(figure(overlapping), { edits: { variant: 'Gold' } });
    for (const key of [
      'nodes',
      'scenes',
      'skins',
      'animations',
      'materials',
      'cameras',
      'extras',
      'extensions',
      'extensionsUsed',
    ])
      expect([key, json[key]]).toEqual([key, before[key]]);
    const outline = ({ primitives: [{ attributes, targets, ...primitive }], ...mesh }) => [
      mesh,
      { ...primitive, indices: undefined },
      [attributes, ...targets].map(Object.keys),
    ];
    expect(json.meshes.map(outline)).toEqual(before.meshes.map(outline));
    expect([json.asset.extras, edits.variant, warnings]).toEqual([{ shop: 7 }, 'Gold', []]);
    const { COLOR_0, WEIGHTS_0 } = json.meshes[0].primitives[0].attributes;
    expect([COLOR_0, WEIGHTS_0].map((index) => json.accessors[index].componentType)).toEqual([5121, 5123]);
  });

  test.each([[undefined], [[0.5]]])(
    'interpolates each attribute at new vertices, with the weights %j',
    async (weights) => {
      const { json, verticesOf } = await repaired(figure(overlapping, { weights }));
      const vertices = verticesOf(json.meshes[0].primitives[0]);
      const old = new Set(overlapping.flat().map(String));
      expect(vertices.filter(({ POSITION }) => !old.has(String(POSITION))).length).toBeGreaterThan(5);
      for (const vertex of vertices) {
        const { POSITION, JOINTS_0, WEIGHTS_0, NORMAL, TANGENT } = vertex;
        for (const [name, field] of Object.entries(FIELDS)) expect(vertex[name]).toEqual(near(field(POSITION)));
        expect(vertex.shift).toEqual(near(shiftAt(POSITION)));
        expect(WEIGHTS_0.reduce((sum, weight, i) => sum + weight * JOINTS_0[i], 0)).toBeCloseTo(
          upperWeight(POSITION),
          4,
        );
        expect([4, 9]).toContain(vertex._FEATURE_ID_0[0]);
        expect(vertex.COLOR_0).toEqual(near(Array(4).fill(200 / 255)));
        expect([vec3.dot(NORMAL, TANGENT), TANGENT[3]]).toEqual(near([0, 1]));
      }
    },
  );

  test('stays closed as it moves, and its turned faces keep the direction of their texture', async () => {
    const broken = overlapping.slice(2).map((triangle, face) => (face === 12 ? triangle.toReversed() : triangle));
    const { back, figures, json, verticesOf } = await repaired(figure(broken));
    expect(figures).toMatchObject({ watertight: true, filledHoles: 1 });
    expect(piecesOf(back)).toEqual(near([1 + 1.5 ** 3 - 0.5 ** 3]));
    expect(piecesOf(back, { moment: MIDWAY })).toHaveLength(1);
    expect(verticesOf(json.meshes[0].primitives[0]).filter(({ TANGENT }) => TANGENT[3] < 0).length).toBeGreaterThan(0);
  });

  test('has its shell and its hole chosen in the pose on screen, and keeps no trace of the shell', async () => {
    const two = figure([...box([0, 0, 0], [1, 0.5, 1]).slice(2), ...box([0, 1.5, 0], [0.75, 2, 0.75]).slice(2)]);
    const holes = listHoles(shownModel(await open(two), { moment: MIDWAY }));
    const upper = holes.reduce((a, b) => (vec3.length(a.center) > vec3.length(b.center) ? a : b));
    const filled = await repaired(two, { moment: MIDWAY, work: { holes: [holes.indexOf(upper)] } });
    expect(listHoles(filled.back).map(({ perimeter }) => perimeter)).toEqual(near([3]));
    const { json, verticesOf, back, glb } = await repaired(two, {
      moment: MIDWAY,
      work: { deleteShellAt: upper.center },
    });
    expect(Math.max(...verticesOf(json.meshes[0].primitives[0]).map(({ POSITION }) => POSITION[1]))).toBe(0.5);
    expect(back.rig.clips).toHaveLength(1);
    expect(new Float32Array(await glb.arrayBuffer())).not.toContain(1.5);
  });
});

describe('a glTF of rigid parts', () => {
  const scene = (meshes, nodes, json = {}) =>
    fileOf(meshes, {
      nodes: [{ name: 'cart', children: nodes.map((_, at) => at + 1), rotation: TURN, extras: { maker: 1 } }, ...nodes],
      ...json,
    });
  const pair = (json?) =>
    scene(
      [box()],
      [
        { name: 'body', mesh: 0 },
        { name: 'wheel', mesh: 0, translation: [1.3, 0.6, 0.7], scale: [-1, 1, 2] },
      ],
      json,
    );

  test('unites parts that stand still without opening their seam, and their nodes keep their transforms', async () => {
    const { back, json, before, figures } = await repaired(pair());
    expect(piecesOf(back)).toEqual(near([3 - 0.7 * 0.4 * 0.3]));
    expect([figures.watertight, figures.left]).toEqual([true, {}]);
    const own = (node) => ({ ...node, mesh: undefined, children: undefined });
    expect(json.nodes.slice(0, 3).map(own)).toEqual(before.nodes.map(own));
    expect(back.parts.map(({ name }) => name).join()).toBe('cart,body,body mesh,wheel,wheel frame,wheel mesh');
    for (const { positions, indices, normals } of back.primitives) {
      const [a, b, c] = vec3.at(indices, 0).map((vertex) => vec3.at(positions, vertex));
      const facing = vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
      expect(vec3.at(normals, indices[0])).toEqual(near(facing, 3));
    }
  });

  test('keeps the look of glass and the motion of morphs in a part that had to be stored in model space', async () => {
    const extensions = { KHR_materials_transmission: {}, KHR_materials_volume: { thicknessFactor: 0.5 } };
    const json = {
      extensionsUsed: Object.keys(extensions),
      materials: [{ extensions }],
      nodes: [
        { mesh: 0, rotation: TURN, scale: [3, 3, 3] },
        { mesh: 0, translation: [-0.3, 0.4, -0.2] },
      ],
      scenes: [{ nodes: [0, 1] }],
      animations: clip([0, 'weights']),
    };
    const file = fileOf([box()], json, { isRigged: true, primitive: { material: 0 } });
    const { back, json: written } = await repaired(file);
    const held = written.nodes[written.nodes[0].children[0]];
    const { material } = written.meshes[held.mesh].primitives[0];
    expect(written.materials[material].extensions.KHR_materials_volume.thicknessFactor).toBe(1.5);
    const boxOf = (model) =>
      bounds.ofPositions(mergeTriangles(shownModel(model, { moment: MIDWAY, only: [0] })).mesh.positions);
    const [before, after] = [boxOf(await open(file)), boxOf(back)];
    expect(after.max).toEqual(near(before.max));
    expect(after.max).not.toEqual(near(bounds.ofPositions(mergeTriangles(back).mesh.positions).max));
  });

  test('leaves whole the parts that a clip moves apart, and those that it grows from nothing', async () => {
    const nodes = [
      { name: 'body', mesh: 0 },
      { name: 'wheel', mesh: 0, translation: [0.5, 0.5, 0.5], scale: [-1, 1, 1] },
      { name: 'spark', mesh: 0, scale: [0, 0, 0] },
    ];
    const animations = clip([2, 'translation'], [3, 'scale']);
    const { back, figures, warnings } = await repaired(scene([box().slice(2)], nodes, { animations }));
    expect(outlineOf(back)).toBe('cart 34 (body 12, wheel 12, spark 10)');
    expect(piecesOf(back, { moment: MIDWAY, only: [2] })).toEqual(near([1]));
    expect([figures.left.intersectingFaces > 0, warnings]).toEqual([true, [expect.stringContaining('one by one')]]);
  });

  test('mends single instances, keeps hidden parts and moves, and drops deleted parts', async () => {
    const instanced = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } };
    const nodes = ['lid', 'spare', 'moved'].map((name, at) => ({ name, mesh: 0, translation: [0, 3 + 3 * at, 0] }));
    const file = scene([box().slice(2)], [...nodes, { name: 'stud', mesh: 0, extensions: instanced }], {
      extensionsUsed: ['EXT_mesh_gpu_instancing'],
    });
    const move = { position: [0, 0, 40], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
    const edits = { parts: { 1: { deleted: true }, 2: { hidden: true }, 3: { move } } };
    const { back, edits: left, newFromOld } = await repaired(file, { edits, only: [3, 6] });
    expect(outlineOf(back)).toBe('cart 44 (spare 10, moved 12, stud 22 (stud 1 10, stud 2 12))');
    expect([left.parts, newFromOld]).toEqual([{ 1: { hidden: true } }, [0, -1, 1, 2, 3, 4, 5]]);
    expect(back.parts[2].modelFromPart[14]).toBeGreaterThan(30);
  });

  const shaped = async (work, ...inputs) => {
    const opened = inputs.map(async ([file, transform]) => ({
      name: 'a',
      asset: assetOf(file),
      model: await open(file),
      transform,
    }));
    const files = await runShapeTask({ inputs: await Promise.all(opened), work });
    return Promise.all(files.map(({ glb }) => read(glb)));
  };
  const namesIn = ({ meshes }) =>
    meshes.flatMap(({ primitives }) => primitives).map(({ attributes }) => Object.keys(attributes));
  const every = expect.arrayContaining(['TANGENT', '_HEAT', 'COLOR_1', 'TEXCOORD_2']);

  test('is cut into halves that have its names, extras, attributes and clips', async () => {
    const halves = await shaped({ normal: [0, 1, 0], offset: 0.7 }, [pair({ animations: clip([0, 'translation']) })]);
    const volumes = halves.flatMap(({ back }) => bodiesOf(back).map(judge));
    for (const { faults } of volumes) expect(faults).toEqual(NO_FAULTS);
    expect(volumes.reduce((sum, { volume }) => sum + volume, 0)).toBeCloseTo(3, 4);
    for (const { json, back } of halves) {
      expect([json.nodes[0].extras, back.rig.clips[0].name]).toEqual([{ maker: 1 }, 'wave']);
      expect(namesIn(json)).toEqual(json.meshes.map(() => every));
      expect(outlineOf(back)).toMatch(/^cart .*body/);
    }
  });

  test.each([
    ['subtract', 0.875],
    ['intersect', 0.125],
    ['unite', 1.875],
  ])('keeps its attributes and materials when asked to %s', async (work, volume) => {
    const block = (name) =>
      fileOf(
        [box()],
        { materials: [{ name, extras: { name } }], nodes: [{ mesh: 0, scale: [-1, 1, 1] }] },
        { primitive: { material: 0 } },
      );
    const [{ back, json }] = await shaped(work, [block('oak')], [block('ash'), mat4.translation([0.5, 0.5, 0.5])]);
    expect(piecesOf(back)).toEqual(near([volume]));
    expect(json.materials.map(({ extras }) => extras.name)).toEqual(work === 'unite' ? ['oak', 'ash'] : ['oak']);
    expect([back.parts.length, ...namesIn(json)]).toEqual([1, ...json.materials.map(() => every)]);
  });
});

describe.skipIf(!CORPUS)('a real model', { timeout: 60_000 }, () => {
  test.each(['CesiumMilkTruck.glb', 'MorphStressTest.glb'])('%s is mended and still moves', async (name) => {
    const [asset] = (await groupFiles(await corpusFiles(`data/mesh/gltf/${name}`))).assets;
    const model = await open(...asset.files);
    const { glb, figures } = await runRepairTask({ name, asset, model, work: {} });
    const file = { path: 'a.glb', blob: glb };
    const back = await open(file);
    const keys = ({ rig }) =>
      rig.clips.map((each) => [each.name, each.channels.map(({ times, values }) => [times, values])]);
    expect([figures.watertight, keys(back)]).toEqual([true, keys(model)]);
    expect(await errorsOf(asset)).toEqual(expect.arrayContaining(await errorsOf(assetOf(file))));
  });
});
