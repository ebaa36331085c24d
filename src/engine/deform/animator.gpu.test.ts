import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { posedModel } from '../../geometry/animation/posed-model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { GpuModel } from '../frame/gpu-model.ts';
import { Gpu } from '../gpu/gpu.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { modelOf, square, TestStage } from '../raster/test-scene.ts';

const REST = { parent: -1, translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1], weights: [0, 0, 0] };
const channel = (node, property, values) => ({
  node,
  property,
  interpolation: 'linear',
  times: new Float32Array([0, 1]),
  values: new Float32Array(values),
});

/** A soup that is morphed and skinned, one that is only morphed and has no normals, and a square that follows a node. */
function riggedModel(vertexCount) {
  const random = seededRandom(vertexCount);
  const vectors = () => Float32Array.from({ length: 3 * vertexCount }, () => 2 * random() - 1);
  const indices = Uint32Array.from({ length: vertexCount - (vertexCount % 3) }, (_, i) => i);
  const soups = [
    { kind: 'triangles', positions: vectors(), normals: vectors(), indices },
    { kind: 'triangles', positions: vectors(), indices },
  ];
  const box = { min: [-1, -1, -1], max: [1, 1, 1] };
  const weights = new Float32Array(8 * vertexCount);
  for (let vertex = 1; vertex < vertexCount; vertex++) {
    const own = Array.from({ length: 1 + (vertex % 8) }, random);
    weights.set(
      own.map((weight) => weight / own.reduce((a, b) => a + b)),
      8 * vertex,
    );
  }
  const influences = { perVertex: 8, weights, joints: Uint32Array.from(weights, () => 2 * random()) };
  const deformers = soups.map(({ positions, normals }, primitive) => ({
    primitive,
    node: 0,
    positions,
    normals,
    targets: [
      { positions: vectors(), reach: box },
      { positions: vectors(), normals: normals && vectors(), reach: box },
      { positions: vectors(), reach: box },
    ],
    influences: normals && influences,
    joints: normals ? [0, 1].map((node) => ({ node, nodeFromBind: mat4.translation([node, 0.5, 0]) })) : [],
    jointBounds: normals ? [box, box, box] : [box],
    origin: [0.5, 0, 0],
  }));
  const channels = [
    channel(0, 'weights', [0, 1, 0, 0, -0.5, 0.8]),
    channel(1, 'rotation', [0, 0, 0, 1, 0.6, 0, 0, 0.8]),
    channel(1, 'scale', [1, 1, 1, -2, 1, 0.5]),
  ];
  const rig = {
    nodes: [REST, { ...REST, parent: 0, translation: [0, 0.5, 0] }],
    clips: [{ name: 'Test', seconds: 1, channels }],
    attachments: [{ placement: 2, node: 1, nodeFromPrimitive: mat4.IDENTITY }],
    deformers,
    lights: [{ light: 1, node: 1, intensity: 2 }],
  };
  return { ...modelOf([...soups, { ...square(1), material: { doubleSided: false } }]), rig };
}

const largestGap = (found, expected) =>
  expected.reduce((most, value, i) => Math.max(most, Math.abs(value - found[i])), 0);

describe('animator', async () => {
  const gpu = await testGpu({ portable: true });

  async function expectStep(placed, twin, step = 0) {
    for (const [i, { geometry }] of placed.entries()) {
      const { positions, normals } = twin.primitives[i];
      const read = async (buffer) =>
        new Float32Array(
          await gpu.read(buffer, positions.byteLength, geometry.steps ? step * positions.byteLength : 0),
        );
      const found = await read(geometry.positions);
      expect(largestGap(found, positions)).toBeLessThan(1e-5);
      expect(bounds.union(geometry.bounds, bounds.ofPositions(found))).toEqual(geometry.bounds);
      if (!normals) continue;
      const unit = Array.from({ length: normals.length / 3 }, (_, at) => vec3.normalize(vec3.at(normals, at))).flat();
      expect(largestGap(await read(geometry.normals), unit)).toBeLessThan(1e-4);
    }
  }

  test.each([3, 64, 131])('%i vertices take the poses of the twin, on two stands at once', async (count) => {
    const model = riggedModel(count);
    const rest = await GpuModel.upload(gpu, model);
    rest.posed({ clip: 0, seconds: 0.1 });
    const poses = [0.3, 0.9].map((seconds, stand) => [seconds, rest.posed({ clip: 0, seconds }, stand).meshes.placed]);
    for (const [seconds, placed] of poses) {
      const twin = posedModel(model, 0, seconds);
      await expectStep(placed, twin);
      expect(placed.map((each) => each.modelFromPrimitive)).toEqual(
        twin.placements.map((each) => each.modelFromPrimitive),
      );
    }
    expect(new Float32Array(await gpu.read(rest.meshes.placed[0].geometry.positions))).toEqual(
      model.primitives[0].positions,
    );
    rest.release();
  });

  test('a shutter gives evenly timed steps and matrices, and none for what stands still', async () => {
    const model = riggedModel(70);
    const rest = await GpuModel.upload(gpu, model);
    const { placed } = rest.posed({ clip: 0, seconds: 0.5, shutter: { seconds: 0.5, steps: 3 } }).meshes;
    const twins = [0.25, 0.5, 0.75].map((seconds) => posedModel(model, 0, seconds));
    for (const [step, twin] of twins.entries()) await expectStep(placed, twin, step);
    expect(placed.map(({ geometry }) => geometry.steps)).toEqual([3, 3, undefined]);
    const matrices = twins.map((twin) => twin.placements[2].modelFromPrimitive);
    expect(placed.map(({ motion }) => motion)).toEqual([undefined, undefined, matrices]);
    rest.release();
  });

  test('a pose that mirrors is drawn as the twin is', async () => {
    const model = riggedModel(9);
    const [rest, twin] = [await GpuModel.upload(gpu, model), await GpuModel.upload(gpu, posedModel(model, 0, 0.9))];
    const stage = new TestStage(gpu);
    const covered = async ({ meshes }) => (await stage.draw([{ meshes, worldFromModel: mat4.IDENTITY }])).coveredPx();
    const posed = await covered(rest.posed({ clip: 0, seconds: 0.9 }));
    expect(Math.abs(posed - (await covered(twin)))).toBeLessThan(1);
    expect(Math.abs(posed - (await covered(rest)))).toBeGreaterThan(10);
    for (const each of [rest, twin, stage.rasteriser]) each.release();
  });

  test('a light follows its node', async () => {
    const lamp = { position: [9, 9, 9], direction: [1, 0, 0], intensity: 2 };
    const rest = await GpuModel.upload(gpu, { ...riggedModel(3), lights: [lamp, lamp] });
    const direction = [0, 0.96, -0.28].map((part) => expect.closeTo(part, 5));
    expect(rest.animator.lights({ clip: 0, seconds: 1 })).toEqual([
      lamp,
      { position: [0, 0.5, 0], direction, intensity: 2 },
    ]);
    rest.release();
  });

  test('the same moment is not posed twice, and all memory returns', async () => {
    const own = new Gpu(gpu.device);
    const rest = await GpuModel.upload(own, riggedModel(6));
    const first = rest.posed({ clip: 0, seconds: 0.2 });
    expect(rest.posed({ clip: 0, seconds: 0.2 })).toBe(first);
    const { geometry } = rest.posed({ clip: 0, seconds: 0.4 }).meshes.placed[0];
    expect([geometry === first.meshes.placed[0].geometry, geometry.revision]).toEqual([true, 2]);
    rest.release();
    expect(own.memory.report().used).toBe(0);
  });
});
