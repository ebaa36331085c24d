import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { poseAt, posedLights } from '../../geometry/animation/pose.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { sweptBounds } from '../../geometry/animation/swept-bounds.ts';
import { posedModel } from '../../geometry/animation/posed-model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { CORPUS, fileOf, open } from '../../ops/test-files.ts';

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
const VERTICES = 12;

/** A chain of nodes with rigid, morphed and skinned meshes, and two clips that drive every property. */
function randomDocument(seed, interpolation) {
  const random = seededRandom(seed);
  const document = new Document();
  const buffer = document.createBuffer();
  const signed = (count) => Array.from({ length: count }, () => 2 * random() - 1);
  const rotation = () => {
    const parts = signed(4);
    return parts.map((part) => part / Math.hypot(...parts));
  };
  const times = (count, make) => Array.from({ length: count }, make).flat();
  const accessor = (type, values, Type = Float32Array) =>
    document.createAccessor().setType(type).setArray(new Type(values)).setBuffer(buffer);
  const vectors = () => accessor('VEC3', signed(3 * VERTICES));
  const mesh = ({ skinned = false, morphed = false }) => {
    // The first vertices are unused, so that the reader renumbers the rest.
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', vectors())
      .setIndices(accessor('SCALAR', [11, 3, 4, 5, 6, 7, 8, 9, 10], Uint16Array));
    if (skinned) {
      const joints = times(4 * VERTICES, () => Math.floor(3 * random()));
      primitive.setAttribute('JOINTS_0', accessor('VEC4', joints, Uint8Array));
      primitive.setAttribute('WEIGHTS_0', accessor('VEC4', times(4 * VERTICES, random)));
    }
    for (let i = 0; morphed && i < 2; i++)
      primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', vectors()));
    return document
      .createMesh()
      .addPrimitive(primitive)
      .setWeights(morphed ? [0.25, -0.5] : []);
  };
  const node = () => document.createNode().setTranslation(signed(3)).setRotation(rotation()).setScale([1.2, 0.8, -1]);
  const chain = times(5, node);
  chain.reduce((parent, child) => (parent.addChild(child), child));
  const binds = times(3, () => mat4.compose(signed(3), rotation(), [1, 1, 1]));
  const skin = document.createSkin().setInverseBindMatrices(accessor('MAT4', binds));
  for (const joint of [0, 2, 3]) skin.addJoint(chain[joint]);
  const shared = mesh({ morphed: true });
  const morphing = [
    node().setMesh(shared),
    node().setMesh(shared),
    node()
      .setMesh(mesh({ skinned: true, morphed: true }))
      .setSkin(skin),
  ];
  const others = [
    node()
      .setMesh(mesh({ skinned: true, morphed: true }))
      .setSkin(skin),
    node().setMesh(mesh({})),
  ];
  chain[4].addChild(morphing[0]).addChild(node().setMesh(others[1].getMesh()));
  const scene = document.createScene();
  for (const root of [chain[0], ...morphing.slice(1), ...others]) scene.addChild(root);
  document.getRoot().setDefaultScene(scene);

  const rows = interpolation === 'CUBICSPLINE' ? 9 : 3;
  for (const name of ['Walk', 'Run']) {
    const animation = document.createAnimation(name);
    const drive = (target, path, output) => {
      const input = accessor('SCALAR', [0.2, 0.5 + 0.5 * random(), 1.5]);
      const sampler = document
        .createAnimationSampler()
        .setInput(input)
        .setOutput(output)
        .setInterpolation(interpolation);
      const channel = document.createAnimationChannel().setTargetNode(target).setTargetPath(path).setSampler(sampler);
      animation.addSampler(sampler).addChannel(channel);
    };
    drive(chain[1], 'rotation', accessor('VEC4', times(rows, rotation)));
    drive(chain[1], 'translation', accessor('VEC3', signed(3 * rows)));
    drive(chain[name === 'Walk' ? 3 : 4], 'scale', accessor('VEC3', signed(3 * rows)));
    for (const target of morphing) drive(target, 'weights', accessor('SCALAR', signed(2 * rows)));
  }
  return document;
}

const cornersOf = ({ primitives, placements }) =>
  placements.map(({ primitive, modelFromPrimitive }) => {
    const { positions, indices } = primitives[primitive];
    return [...indices].map((vertex) => mat4.transformPoint(modelFromPrimitive, vec3.at(positions, vertex)));
  });

function cornersInThree({ scene }, clips, seconds) {
  const mixer = new AnimationMixer(scene);
  for (const clip of clips) Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).play();
  mixer.update(seconds);
  scene.updateMatrixWorld(true);
  const meshes = scene.getObjectsByProperty('isMesh', true).map((mesh) => {
    const { index, attributes } = mesh.geometry;
    return Array.from({ length: (index ?? attributes.position).count }, (_, i) =>
      mesh
        .getVertexPosition(index?.getX(i) ?? i, new Vector3())
        .applyMatrix4(mesh.matrixWorld)
        .toArray(),
    );
  });
  mixer.stopAllAction();
  return meshes;
}

const farthest = (a, b) =>
  a.length === b.length ? a.reduce((most, point, i) => Math.max(most, vec3.distance(point, b[i])), 0) : Infinity;

const outside = ({ min, max }, points) =>
  points.reduce((most, point) => Math.max(most, ...point.map((x, axis) => Math.max(min[axis] - x, x - max[axis]))), 0);

async function expectSameAsThree(document) {
  for (const texture of document.getRoot().listTextures()) texture.dispose();
  const bytes = await io.writeBinary(document);
  const model = await open(fileOf('a.glb', bytes));
  const theirs = await new GLTFLoader().parseAsync(bytes.slice().buffer, '');
  const { clips } = model.rig;
  const first = clips.length - theirs.animations.length;
  clips.forEach((clip, index) => {
    const swept = sweptBounds(model, model.rig, clip);
    const tolerance = 2e-5 * bounds.longestSide(swept);
    for (const share of [0, 0.28125, 0.53125, 0.84375, 1.2]) {
      const posed = posedModel(model, index, share * clip.seconds);
      const found = cornersOf(posed);
      const playing = index < first ? theirs.animations : [theirs.animations[index - first]];
      const expected = cornersInThree(theirs, playing, share * clip.seconds);
      expect(found).toHaveLength(expected.length);
      for (const corners of expected) {
        expect(Math.min(...found.map((each) => farthest(each, corners))), `${clip.name} at ${share}`).toBeLessThan(
          tolerance,
        );
      }
      expect(outside(swept, found.flat())).toBeLessThan(tolerance);
      for (const { positions, bounds: box } of posed.primitives) {
        const { min, max } = bounds.ofPositions(positions);
        expect(outside(box, [min, max])).toBeLessThan(tolerance);
      }
    }
  });
  return clips.map(({ name }) => name);
}

test.each(['STEP', 'LINEAR', 'CUBICSPLINE'])('%s keys pose nodes, skins and morphs as three.js does', async (mode) => {
  for (const seed of [1, 2, 3]) expect(await expectSameAsThree(randomDocument(seed, mode))).toEqual(['Walk', 'Run']);
});

describe.skipIf(!CORPUS)('real files move as in three.js', () => {
  test.each([
    ['Fox/Fox.gltf', 3],
    ['CesiumMan.glb', 1],
    ['CesiumMilkTruck.glb', expect.any(Number)],
    ['AnimatedMorphCube/AnimatedMorphCube.gltf', 1],
    ['MorphStressTest.glb', 3],
    ['InterpolationTest/InterpolationTest.gltf', 10],
  ])('%s', async (path, clips) => {
    expect((await expectSameAsThree(await io.read(`${CORPUS}/data/mesh/gltf/${path}`))).length).toEqual(clips);
  });
});

async function openChanged(change) {
  const { json, resources } = await io.writeJSON(randomDocument(4, 'LINEAR'));
  change(json);
  const sides = Object.entries(resources).map(([path, bytes]) => fileOf(path, bytes));
  return open(fileOf('a.gltf', JSON.stringify(json)), ...sides);
}

test('an animated node may be given by a matrix', async () => {
  const withMatrices = await openChanged(({ nodes }) => {
    for (const node of nodes) node.matrix = mat4.compose(node.translation, node.rotation, [-1.2, 0.8, 1]);
  });
  const plain = await openChanged(({ nodes }) => nodes.forEach((node) => (node.scale = [-1.2, 0.8, 1])));
  const [found, expected] = [withMatrices, plain].map((model) => cornersOf(posedModel(model, 0, 0.7)).flat());
  expect(farthest(found, expected)).toBeLessThan(1e-5);
});

test('a light on a moving node is in the rig, and one that stands still is not', async () => {
  const { rig, lights } = await openChanged((json) => {
    json.extensions = { KHR_lights_punctual: { lights: [{ type: 'spot' }] } };
    for (const node of [0, 3]) json.nodes[node].extensions = { KHR_lights_punctual: { light: 0 } };
  });
  const atRest = posedLights(lights, rig, poseAt(rig, { channels: [] }, 0));
  expect(rig.lights.map(({ light }) => light)).toEqual([1]);
  expect(vec3.distance(atRest[1].position, lights[1].position)).toBeLessThan(1e-9);
  expect(posedLights(lights, rig, poseAt(rig, rig.clips[0], 0.7))[1].position).not.toEqual(atRest[1].position);
});

test('joined models keep their motions, and play together', async () => {
  const files = await Promise.all([5, 6].map((seed) => io.writeBinary(randomDocument(seed, 'LINEAR'))));
  const models = await Promise.all(files.map((bytes) => open(fileOf('a.glb', bytes))));
  const joined = joinModels(models);
  expect(joined.rig.clips.map(({ name }) => name)).toEqual(['All clips', 'Walk', 'Run', 'Walk', 'Run']);
  expect(cornersOf(posedModel(joined, 0, 0.7))).toEqual(models.flatMap((each) => cornersOf(posedModel(each, 0, 0.7))));
});

test.each([
  ['no such sampler', ({ channels }) => (channels[0].sampler = 99), /Damaged channels of the animation "Walk"/],
  ['no such node', ({ channels }) => (channels[0].target.node = 99), /Damaged channels/],
  ['no such accessor', ({ samplers }) => (samplers[0].output = 999), /Damaged channels/],
  ['too few values', ({ samplers }) => (samplers[0].output = samplers[1].output), /Damaged channels/],
  ['falling times', ({ samplers }) => (samplers[0].input = samplers[1].output), /Damaged channels/],
  ['a pointer', ({ channels }) => (channels[0].target = { path: 'pointer' }), /other animated properties/],
  ['no channels', (animation) => delete animation.channels, /"Clip 1" is damaged/],
])('an animation with %s opens with a warning', async (_, damage, warning) => {
  const model = await openChanged(({ animations }) => damage(animations[0]));
  expect(model.warnings).toEqual([expect.stringMatching(warning)]);
  expect(
    cornersOf(posedModel(model, 0, 0.7))
      .flat(2)
      .every(Number.isFinite),
  ).toBe(true);
});
