import { describe, expect, test } from 'vitest';
import { lookAt, rayThrough, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { buildDrawList } from './draw-list.ts';
import { MeshChunks } from './mesh-chunks.ts';
import { expectColor, FRONT_CAMERA, modelOf, shape, square, TestStage, unlit } from './test-scene.ts';

const SAMPLE_POSITIONS = [
  [0.375, 0.125],
  [0.875, 0.375],
  [0.125, 0.625],
  [0.625, 0.875],
];
const scaling = (x: number, y: number, z: number) => mat4.compose([0, 0, 0], quat.IDENTITY, [x, y, z]);

/** The nearest triangle along the ray through a point of the picture, by Möller and Trumbore's test. */
function castRay(camera: Camera, x: number, y: number, triangles: Vec3[][]) {
  const { origin, direction } = rayThrough(camera, x, y);
  let nearest = { triangle: -1, depth: Infinity };
  triangles.forEach(([a, b, c], triangle) => {
    const [ab, ac, ao] = [b, c, origin].map((point) => vec3.subtract(point, a));
    const [p, q] = [vec3.cross(direction, ac), vec3.cross(ao, ab)];
    const [u, v, depth] = [vec3.dot(ao, p), vec3.dot(direction, q), vec3.dot(ac, q)].map((n) => n / vec3.dot(ab, p));
    if (u >= 0 && v >= 0 && u + v <= 1 && depth > camera.near && depth < nearest.depth) nearest = { triangle, depth };
  });
  return nearest;
}

describe.each(DEVICE_KINDS)('shapes at $kind', async (options) => {
  const stage = new TestStage(await testGpu(options));

  test('an empty scene is the background, with no depth', async () => {
    const picture = await stage.draw([], { background: [0.2, 0.4, 0.6] });
    expectColor(picture.color(3, 5), [51, 102, 153], 0);
    expect(picture.coveredPx()).toBe(0);
  });

  test.each([0, 11, 32])('an object keeps to its columns, from 0 to %i, and the next is whole', async (columns) => {
    const [near, far] = await Promise.all(
      [1, 0].map((z) => MeshChunks.upload(stage.gpu, modelOf([{ ...square(2, z), material: unlit(z, 1 - z, 0) }]))),
    );
    const picture = await stage.draw([
      { meshes: near.meshes, worldFromModel: mat4.IDENTITY, columnsPx: [0, columns] },
      { meshes: far.meshes, worldFromModel: mat4.IDENTITY },
    ]);
    for (let x = 0; x < 32; x++) expectColor(picture.color(x, 9), x < columns ? [255, 0, 0] : [0, 255, 0]);
    for (const chunks of [near, far]) chunks.release();
  });

  test.each([0, 5e6])('every sample shows what a ray hits, %d units from the origin', async (far) => {
    const random = seededRandom(3);
    const point = (reach: number): Vec3 => vec3.scale([random() - 0.5, random() - 0.5, random() - 0.5], reach);
    const corners = [point(3), point(3), point(3)];
    const worldFromModel = mat4.compose([far, 0.3, -far], quat.fromAxisAngle([0, 1, 0], 0.7), [1, 1.2, 0.8]);
    const at = Array.from({ length: 60 }, () =>
      mat4.compose(
        point(9),
        quat.fromAxisAngle(vec3.normalize(point(1)), 6 * random()),
        vec3.add(point(3), [0.1, 0.1, 0.1]),
      ),
    );
    const model = modelOf(
      [0, 1, 2].map((i) => ({
        ...shape('triangles', corners, [0, 1, 2]),
        material: unlit(+(i === 0), +(i === 1), +(i === 2)),
        at: at.slice(20 * i, 20 * i + 20),
      })),
    );
    const worldFromView = lookAt([far + 1, 1, 3 - far], [far, 0, -far], [0, 1, 0]);
    const camera = { worldFromView, width: 45, height: 31, fx: 40, fy: 36, near: 1.5 };
    const picture = await stage.show(model, { camera, worldFromModel });

    const triangles = at.map((m) => corners.map((c) => mat4.transformPoint(mat4.multiply(worldFromModel, m), c)));
    // Corners snap to a sixteenth of a pixel on the coarsest GPU, so each answer is that of four rays, if they agree.
    const around = (x: number, y: number) =>
      [0, 1, 2, 3].map((i) => castRay(camera, x + (i & 1 ? 1 : -1) / 16, y + (i & 2 ? 1 : -1) / 16, triangles));
    let whollyCovered = 0;
    for (let y = 0; y < camera.height; y++) {
      for (let x = 0; x < camera.width; x++) {
        const samples = SAMPLE_POSITIONS.map(([dx, dy]) => around(x + dx, y + dy));
        samples.forEach((hits, sample) => {
          if (hits.some((hit) => hit.triangle !== hits[0].triangle)) return;
          expect(picture.depth(x, y, sample) > 0).toBe(hits[0].triangle >= 0);
        });
        // SwiftShader takes a sample's depth from elsewhere in its pixel, so depth and order are checked by whole pixels.
        const { triangle } = samples[0][0];
        const atCorners = [0, 1, 2, 3].map((i) => castRay(camera, x + (i & 1), y + (i >> 1), triangles));
        if (triangle < 0 || [...samples.flat(), ...atCorners].some((hit) => hit.triangle !== triangle)) continue;
        whollyCovered++;
        expectColor(
          picture.color(x, y),
          [0, 1, 2].map((c) => (c === Math.floor(triangle / 20) ? 255 : 0)),
          0,
        );
        const depth = [0, 1, 2, 3].reduce((sum, sample) => sum + picture.depth(x, y, sample) / 4, 0);
        const expected = around(x + 0.5, y + 0.5).map((hit) => camera.near / hit.depth);
        expect(depth).toBeGreaterThan(Math.min(...expected) - 1e-6);
        expect(depth).toBeLessThan(Math.max(...expected) + 1e-6);
      }
    }
    expect(whollyCovered).toBeGreaterThan(100);
  });

  test('placements of a large mesh that are out of view are culled', async () => {
    const offsets: Vec3[] = [
      [0, 0, 0],
      [2.4, 0, 0],
      [9, 0, 0],
      [-9, 0, 0],
      [0, 9, 0],
      [0, -9, 0],
      [0, 0, 5],
    ];
    const large = { ...square(0.5), indices: new Uint32Array(3 * 2 ** 15) };
    const chunks = await MeshChunks.upload(stage.gpu, modelOf([{ ...large, at: offsets.map(mat4.translation) }]));
    const { solid: draws } = buildDrawList({
      objects: [{ meshes: chunks.meshes, worldFromModel: mat4.IDENTITY }],
      camera: FRONT_CAMERA,
    });
    expect(chunks.meshes.placed).toHaveLength(7);
    expect(draws.map(({ instanceCount }) => instanceCount)).toEqual([1, 1]);
    chunks.release();
  });

  test('solid surfaces are drawn from near to far, and a floor after what stands on it', async () => {
    const chunks = await MeshChunks.upload(stage.gpu, modelOf([square(50, 1), square(1, -2), square(1, 2), square(1)]));
    const objects = [{ meshes: chunks.meshes, worldFromModel: mat4.IDENTITY }];
    expect(buildDrawList({ objects, camera: FRONT_CAMERA }).solid.map(({ piece }) => piece.primitive)).toEqual([
      2, 3, 1, 0,
    ]);
    chunks.release();
  });

  test('only the front of a single-sided surface shows, under any mirrors', async () => {
    const [mirror, turned] = [scaling(-1, 1, 1), scaling(-1, 1, -1)];
    const covered = async (placement: mat4.Mat4, worldFromModel: mat4.Mat4, doubleSided = false) =>
      (
        await stage.show(modelOf([{ ...square(1), at: [placement], material: { doubleSided } }]), { worldFromModel })
      ).coveredPx();
    for (const placement of [mat4.IDENTITY, mirror]) {
      expect(await covered(placement, mat4.IDENTITY)).toBe(256);
      expect(await covered(placement, mirror)).toBe(256);
      expect(await covered(placement, turned)).toBe(0);
      expect(await covered(placement, scaling(1, 1, -1))).toBe(0);
      expect(await covered(placement, turned, true)).toBe(256);
    }
  });

  test('blended surfaces mix from far to near, whatever their order, behind solid ones, and leave no depth', async () => {
    const glass = (z: number, r: number, g: number) => ({
      ...square(1, z),
      material: { ...unlit(r, g, 0, 0.5), alphaMode: 'blend' as const },
    });
    const layers = [glass(1, 1, 0), glass(0, 0, 1), { ...square(0.2, 2), material: unlit(0, 0, 1) }];
    for (const shapes of [layers, layers.toReversed()]) {
      const picture = await stage.show(modelOf(shapes));
      expectColor(picture.color(10, 10), [127.5, 63.75, 0]);
      expect(picture.depth(10, 10)).toBe(0);
      expectColor(picture.color(16, 16), [0, 0, 255], 0);
    }
  });

  test('the far side of a blended shell is drawn before the near one', async () => {
    const [near, far] = [square(1, 1), square(1, 0)];
    const shell = {
      kind: 'triangles' as const,
      positions: new Float32Array([...near.positions!, ...far.positions!]),
      indices: new Uint32Array([0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6]),
      colors: Uint8Array.from({ length: 32 }, (_, i) => (i < 16 ? [255, 0, 0, 255] : [0, 255, 0, 255])[i % 4]),
      material: { ...unlit(1, 1, 1, 0.5), alphaMode: 'blend' as const },
    };
    expectColor((await stage.show(modelOf([shell]))).color(12, 12), [127.5, 63.75, 0]);
  });

  test('a line has the same width at any depth and slope', async () => {
    for (const z of [2, 0, -400]) {
      for (const [dx, dy] of [
        [1, 0.07],
        [0.6, 0.8],
        [-0.07, -1],
      ]) {
        const reach = (4 - z) * 0.4;
        const line = shape(
          'lines',
          [
            [-dx * reach, -dy * reach, z],
            [dx * reach, dy * reach, z],
          ],
          [0, 1],
        );
        const picture = await stage.show(modelOf([line]));
        expect(picture.coveredPx() / (25.6 * Math.hypot(dx, dy))).toBeCloseTo(1.5, 0.7);
      }
    }
  });

  test('a line that passes the camera is cut at the near plane, and one behind it is not drawn', async () => {
    for (const indices of [
      [0, 1],
      [1, 0],
    ]) {
      const picture = await stage.show(
        modelOf([
          shape(
            'lines',
            [
              [1, 0, 0],
              [1, 0, 9],
              [0, 1, 9],
            ],
            [...indices, 1, 2],
          ),
        ]),
      );
      // From x = 24 to the right edge, and two samples of four above and below the middle.
      expect(picture.coveredPx()).toBe(8 * 1.5);
      expect(picture.color(28, 16)[0]).toBeGreaterThan(50);
    }
  });

  test('a line on a slanted surface stays whole', async () => {
    const worldFromModel = mat4.compose([0, 0, 0], quat.fromAxisAngle([1, 0, 0], -0.9), [1, 1, 1]);
    const line = {
      ...shape(
        'lines',
        [
          [-1, 0, 0],
          [1, 0, 0],
        ],
        [0, 1],
      ),
      material: unlit(1, 1, 1),
    };
    const picture = await stage.show(modelOf([{ ...square(), material: unlit(0, 0, 0) }, line]), { worldFromModel });
    expect(picture.color(16, 15)[0] + picture.color(16, 16)[0]).toBe(1.5 * 255);
  });

  test('a lone point is a round disc of its colour, at its place and depth', async () => {
    const point = {
      ...shape('points', [[1, 0.5, 0]]),
      colors: new Uint8Array([200, 100, 30, 255]),
      material: { baseColor: [1, 1, 1, 1] as const },
    };
    const picture = await stage.show(modelOf([point]), { camera: { ...FRONT_CAMERA, width: 64, fx: 64, fy: 64 } });
    expectColor(picture.color(48, 8), [200, 100, 30]);
    // So many pixels have their centres within four of a pixel's corner.
    expect(picture.coveredPx()).toBe(52);
    expect([picture.depth(51, 8, 2) > 0, picture.depth(51, 11, 2) > 0]).toEqual([true, false]);
    // It is lifted towards the camera by its own radius.
    expect(picture.depth(48, 8)).toBeCloseTo((0.1 / 4) * (1 + 4 / 64), 6);
  });

  test('points with no colour of their own darken with distance, and coloured ones do not', async () => {
    const pair = shape('points', [
      [-1, 0, 1],
      [1, 0, -1],
    ]);
    const shades = async (shown: typeof pair) => {
      const picture = await stage.show(modelOf([shown]));
      return [picture.color(5, 16)[0], picture.color(22, 16)[0]];
    };
    const [near, far] = await shades(pair);
    expect(near).toBeGreaterThan(far + 60);
    expect(far).toBeGreaterThan(40);
    expect(await shades({ ...pair, material: { baseColor: [1, 0, 0, 1] } })).toEqual([255, 255]);
  });

  test('a grid of points closes up, at any scale', async () => {
    const grid = Array.from({ length: 256 }, (_, i): Vec3 => [(i % 16) / 4 - 1.875, (i >> 4) / 4 - 1.875, 0]);
    for (const size of [1, 1000]) {
      const cloud = shape(
        'points',
        grid.map((point) => vec3.scale(point, size)),
      );
      const picture = await stage.show(modelOf([cloud]), { worldFromModel: scaling(1 / size, 1 / size, 1 / size) });
      expect(picture.coveredPx()).toBeGreaterThan(0.99 * 32 * 32);
    }
  });

  test('the wireframe inks visible edges only', async () => {
    const white = { material: unlit(1, 1, 1) };
    const picture = await stage.show(
      modelOf([
        { ...square(1.5), ...white },
        { ...square(0.5, -1), ...white },
      ]),
      { wireframe: true },
    );
    expect(picture.color(10, 21)[0]).toBeLessThan(60);
    expect(picture.color(4, 10)[0]).toBeLessThan(160);
    // The hidden square's edge passes through (12.8, 14).
    for (const [x, y] of [
      [10, 10],
      [12, 14],
      [13, 14],
    ])
      expectColor(picture.color(x, y), [255, 255, 255], 0);
  });

  test('a wireframe finer than the pixels lets the surface show through', async () => {
    const at = Array.from({ length: 64 * 64 }, (_, i) =>
      mat4.translation([((i % 64) - 31.5) / 16, ((i >> 6) - 31.5) / 16, 0]),
    );
    const picture = await stage.show(modelOf([{ ...square(1 / 32), at, material: unlit(1, 1, 1) }]), {
      wireframe: true,
    });
    expect(picture.color(9, 20)[0]).toBeGreaterThan(150);
    expect(picture.color(9, 20)[0]).toBeLessThan(240);
  });
});
