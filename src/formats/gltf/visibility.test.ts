import { describe, expect, test } from 'vitest';
import { openAsset } from '../../ops/open.ts';
import { attachedMatrix, poseAt, posedLights, withConcealed } from '../../geometry/animation/pose.ts';
import { determinant, transformPoint } from '../../geometry/maths/mat4.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import { encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { packEdited } from '../../ops/edit-splats-task.ts';
import { describeModel } from '../../ops/info.ts';
import { assetOf, open, refusal } from '../../ops/test-files.ts';
import { floats, gltf, meshOf, TRIANGLE } from './test-gltf.ts';

const visible = (is, others = {}) => ({ extensions: { KHR_node_visibility: { visible: is }, ...others } });
const LIGHT = { KHR_lights_punctual: { light: 0 } };
const LIGHTS = { extensions: { KHR_lights_punctual: { lights: [{ type: 'point', intensity: 7 }] } } };

test.each(['extensionsUsed', 'extensionsRequired'])(
  'a hidden node hides all below it but cameras, in %s',
  async (list) => {
    const nodes = [
      { mesh: 0, ...visible(true) },
      { mesh: 0, translation: [5, 0, 0], children: [2, 3], ...visible(false) },
      { mesh: 0, camera: 0, ...visible(true, LIGHT) },
      { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } } },
    ];
    const cameras = [{ type: 'perspective', perspective: { yfov: 1 } }];
    const model = await open(
      gltf({ nodes, scenes: [{ nodes: [0, 1] }], cameras, ...LIGHTS, [list]: ['KHR_node_visibility'] }),
    );
    expect(describeModel(model)).toMatchObject({ triangles: 1, bounds: { max: [2, 3, 0] }, warnings: [] });
    expect(model).toMatchObject({ primitives: [{}], lights: [], cameras: [{}] });
  },
);

/** Mesh 0 is one splat at (1, 1, 1), and mesh 1 is a point. */
function withSplats(nodes) {
  const attributes = { POSITION: 0, _SCALE: 0, _ROTATION: 1, COLOR_0: 1 };
  const splat = { mode: 0, attributes, extensions: { KHR_gaussian_splatting: {} } };
  const json = {
    meshes: [splat, { mode: 0, attributes: { POSITION: 0 } }].map((primitive) => ({ primitives: [primitive] })),
    extensionsUsed: ['KHR_gaussian_splatting'],
    nodes,
    scenes: [{ nodes: [...nodes.keys()] }],
  };
  return gltf(json, [floats('VEC3', 1, 1, 1), floats('VEC4', 1, 1, 1, 1)]);
}

test('hidden splats are left out', async () => {
  expect(describeModel(await open(withSplats([{ mesh: 0 }, { mesh: 0, ...visible(false) }]))).splats).toBe(1);
});

test.each([
  ['the first release, which counted hidden splats too', masks.of(6, [0, 3, 5])],
  ['this release', masks.of(3, [1])],
])('a mask of %s deletes the splat that was meant', async (_, deleted) => {
  const isShown = [false, true, false, true, true, false];
  const file = withSplats(isShown.map((is, x) => ({ mesh: 0, translation: [x, 0, 0], ...visible(is) })));
  const edits = { deleted: encodeMask(deleted), steps: [] };
  const left = await packEdited({ assets: [assetOf(file)], edits });
  expect(left.map(({ bounds }) => Math.abs(bounds.min[0]) - 1)).toEqual([1, 4]);
});

test('splats beside a hidden mesh know the axes that the first release gave them', async () => {
  const [{ bounds, formerAxes }] = (await open(withSplats([{ mesh: 0 }, { mesh: 1, ...visible(false) }]))).splats;
  expect(transformPoint(formerAxes, bounds.min)).toEqual([1, 1, 1]);
  expect((await open(withSplats([{ mesh: 0 }]))).splats[0].formerAxes).toBeUndefined();
});

test('a file that shows nothing is refused with the cause, but is shown in a stored scene', async () => {
  const file = gltf({ nodes: [{ mesh: 0, ...visible(false) }] });
  expect(await refusal(file)).toMatch(/^a.gltf: all that it holds is hidden/);
  const stored = describeModel(await openAsset({ ...assetOf(file), isStored: true }));
  expect(stored).toMatchObject({ triangles: 1, warnings: [expect.stringMatching(/hides all that it holds/)] });
});

describe('animated by KHR_animation_pointer', () => {
  const channel = (sampler, pointer) => ({
    sampler,
    target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
  });
  const blink = (sampler, node) => channel(sampler, `/nodes/${node}/extensions/KHR_node_visibility/visible`);
  const bytes = (type, ...values) => ({ type, array: Uint8Array.from(values) });
  const accessors = [
    floats('VEC3', ...TRIANGLE),
    floats('SCALAR', 0, 1),
    bytes('SCALAR', 1, 0),
    bytes('SCALAR', 0, 1),
    floats('VEC3', [1, 0, 0], [9, 0, 0]),
    bytes('VEC4', ...Array(12).fill(0)),
    floats('VEC4', ...TRIANGLE.map(() => [1, 0, 0, 0])),
  ];
  const samplers = [2, 3, 4].map((output) => ({ input: 1, output, interpolation: 'STEP' }));
  const openAnimated = (json, ...channels) =>
    open(gltf({ scenes: [{ nodes: [0, 1] }], animations: [{ channels, samplers }], ...json }, accessors));

  /** The x of each placement that is drawn at that time. */
  function drawnAt(model, seconds) {
    const { rig, placements } = withConcealed(model);
    const matrices = placements.map((each) => each.modelFromPrimitive);
    const pose = poseAt(rig, rig.clips[0], seconds);
    for (const each of rig.attachments) matrices[each.placement] = attachedMatrix(each, pose);
    return matrices.filter(determinant).map((matrix) => matrix[12]);
  }

  test('the frames of a flip book take turns, with their lights', async () => {
    const nodes = [
      { mesh: 0, translation: [1, 0, 0], ...visible(true) },
      { children: [2, 3], ...visible(false) },
      { mesh: 0, translation: [2, 0, 0], extensions: LIGHT },
      { mesh: 0, translation: [3, 0, 0], ...visible(false) },
    ];
    const model = await openAnimated({ nodes, ...LIGHTS }, blink(0, 0), blink(1, 1));
    expect(describeModel(model)).toMatchObject({ triangles: 1, warnings: [] });
    expect([0, 1].map((seconds) => drawnAt(model, seconds))).toEqual([[1], [2]]);
    expect(drawnAt(joinModels([model, model]), 1)).toEqual([2, 2]);
    const { lights, rig } = model;
    const lit = [0, 1].flatMap((seconds) => posedLights(lights, rig, poseAt(rig, rig.clips[0], seconds)));
    expect([...lights, ...lit].map(({ intensity }) => intensity)).toEqual([0, 0, 7]);
  });

  test("a skinned mesh goes by its own node, and not by its joints'", async () => {
    const json = {
      ...meshOf({ attributes: { POSITION: 0, JOINTS_0: 5, WEIGHTS_0: 6 } }),
      nodes: [{ mesh: 0, skin: 0, translation: [4, 0, 0] }, visible(false)],
      skins: [{ joints: [1] }],
    };
    const model = await openAnimated(json, blink(0, 0));
    expect([0, 1].map((seconds) => drawnAt(model, seconds))).toEqual([[0], []]);
  });

  test("a node's transform can be named by a pointer too", async () => {
    const model = await openAnimated({ nodes: [{ mesh: 0 }, {}] }, channel(2, '/nodes/0/translation'));
    expect(drawnAt(model, 1)).toEqual([9]);
  });
});
