import { describe, expect, test, vi } from 'vitest';
import { lookAt, pixelOf, rayThrough, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { fromAxisAngle } from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { meetTriangle, worldElements } from '../bvh/brute-force.ts';
import { drawInParts, RasterPainter } from '../frame/draw-in-parts.ts';
import { FrameRenderer } from '../frame/frame-renderer.ts';
import { GpuModel } from '../frame/gpu-model.ts';
import { DEFAULT_FRAME_SETTINGS } from '../frame/request.ts';
import { testFrames } from '../frame/test-frames.ts';
import { Recorder } from '../gpu/recorder.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { groundUnder } from './extent.ts';
import { paintPanorama } from './panorama.ts';
import { FRONT_CAMERA, modelOf, pngOf, shape, square, srgbByte, textureUse, type Shape } from './test-scene.ts';

const CAMERA: Camera = {
  worldFromView: lookAt([2.5, 5, 4], [0, 0.2, 0], [0, 1, 0]),
  width: 112,
  height: 108,
  fx: 170,
  fy: 170,
  near: 0.1,
};
const FLAT_CAMERA: Camera = { ...CAMERA, fx: 25, fy: 25, orthographic: { far: 100 } };

function box(min: Vec3, max: Vec3): Shape {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [0, 1, 2].map((axis) => ((i >> axis) & 1 ? max : min)[axis]));
  const faces = ['0264', '1573', '0451', '2376', '0132', '4675'];
  const indices = faces.flatMap((face) => [0, 1, 2, 0, 2, 3].map((corner) => Number(face[corner])));
  return shape('triangles', corners, indices);
}

const FLOOR = box([-3, -0.1, -3], [3, 0, 3]);
const BLOCK = box([-0.7, 0, -0.5], [0.7, 0.4, 0.5]);
const ROOF = box([-0.9, 0.9, -0.3], [0.1, 0.95, 0.7]);

const sky = (lightFrom: (direction: Vec3) => number, rotationDegrees = 0) => ({
  panorama: paintPanorama(64, 32, (direction) => vec3.scale([1, 1, 1], lightFrom(direction))),
  rotationDegrees,
  intensity: 1,
  backdrop: false,
});
const [EVEN_SKY, NIGHT] = [sky(() => 1), sky(() => 0)];

/** The scene by ray casting. */
function raysIn(shapes: readonly Shape[]) {
  const { primitives } = modelOf(shapes);
  const triangles = worldElements(primitives.map((each) => ({ shape: each, worldFromGeometry: mat4.IDENTITY })));
  const distance = (origin: Vec3, direction: Vec3): number =>
    triangles.reduce((nearest, { corners }) => {
      const { t, inside } = meetTriangle({ origin, direction }, corners);
      return inside >= 0 && t > 1e-6 ? Math.min(nearest, t) : nearest;
    }, Infinity);
  return {
    /** Of every third pixel that sees the plane y = 0, its index and that point. */
    floorPoints(camera: Camera) {
      const points: { pixel: number; point: Vec3 }[] = [];
      for (let y = 1; y < camera.height; y += 3) {
        for (let x = 1; x < camera.width; x += 3) {
          const sights = [
            [0.5, 0.5],
            [-0.5, -0.5],
            [1.5, -0.5],
            [-0.5, 1.5],
            [1.5, 1.5],
          ].map(([right, down]) => {
            const { origin, direction } = rayThrough(camera, x + right, y + down);
            const t = -origin[1] / direction[1];
            return distance(origin, direction) > t - 1e-4 && vec3.add(origin, vec3.scale(direction, t));
          });
          if (sights.every((point) => point && Math.max(...point.map(Math.abs)) < 2.9))
            points.push({ pixel: y * camera.width + x, point: sights[0] });
        }
      }
      return points;
    },
    /** The cosine-weighted share of a cone that is free up to `reach`. */
    freeShare(point: Vec3, axis: Vec3, sine: number, reach = Infinity, count = 96): number {
      const [right, up] = vec3.squareTo(axis);
      let free = 0;
      for (let i = 0; i < count; i++) {
        const [radius, angle] = [sine * Math.sqrt((i + 0.5) / count), 2.39996 * i];
        const aside = vec3.add(vec3.scale(right, radius * Math.cos(angle)), vec3.scale(up, radius * Math.sin(angle)));
        free += Number(distance(point, vec3.add(aside, vec3.scale(axis, Math.sqrt(1 - radius ** 2)))) >= reach);
      }
      return free / count;
    },
  };
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Over the pixels that either picture has in shade, of which there must be some. */
function errorInShade(pairs: readonly (readonly [drawn: number, expected: number])[]): number {
  const shaded = pairs.filter((pair) => Math.min(...pair) < 0.9);
  expect(shaded.length).toBeGreaterThan(20);
  return mean(shaded.map(([drawn, expected]) => Math.abs(drawn - expected)));
}

describe('the finish of a picture', async () => {
  const gpu = await testGpu({ portable: true });
  const [frames, renderer] = [testFrames(gpu), new FrameRenderer(gpu)];
  const upload = async (shapes: readonly Shape[], images = []) => ({
    model: await GpuModel.upload(gpu, modelOf(shapes, images)),
    worldFromModel: mat4.IDENTITY,
  });
  const draw = async (objects, options) =>
    (await frames.draw(objects, { camera: CAMERA, renderer, background: [1, 1, 1], ...options })).pixels;

  /** By pixel, the share of the light that the finish leaves, without the 12% that it gives back for bounces. */
  async function sharesLeft(shapes: readonly Shape[], finish, options, gamma = 2.2) {
    const objects = [await upload(shapes)];
    const [plain, finished] = [await draw(objects, options), await draw(objects, { ...options, finish })];
    return (pixel: number) => ((finished[4 * pixel + 1] / plain[4 * pixel + 1]) ** gamma - 0.12) / 0.88;
  }

  test.each([
    ['perspective', CAMERA],
    ['orthographic', FLAT_CAMERA],
  ])('ambient occlusion agrees with cast rays, and leaves open ground alone, in %s', async (_, camera) => {
    const [shapes, radius] = [[FLOOR, BLOCK], 108 / 9 / 25];
    const [left, rays] = [
      await sharesLeft(shapes, { occlusion: true }, { camera, environment: EVEN_SKY }),
      raysIn(shapes),
    ];
    const points = rays.floorPoints(camera);
    // Behind the block, what hides the sky is out of view.
    const inFront = points.filter(({ point: [x, , z] }) => x > -0.7 && z > -0.5 && x < 1.5 && z < 1.3);
    const error = errorInShade(
      inFront.map(({ pixel, point }) => [left(pixel), rays.freeShare(point, [0, 1, 0], 1, radius)]),
    );
    expect(error).toBeLessThan(0.07);
    for (const { pixel, point } of points) if (vec3.length(point) > 1.9) expect(left(pixel)).toBe(1);
  });

  test('the far inside of a hollow mesh is dark where it shows through a hole', async () => {
    const around = [
      box([-3, 0.3, 0], [3, 3, 0.1]),
      box([-3, -3, 0], [3, -0.3, 0.1]),
      box([-3, -1, 0], [-0.3, 1, 0.1]),
      box([0.3, -1, 0], [3, 1, 0.1]),
    ];
    const camera = { ...CAMERA, worldFromView: FRONT_CAMERA.worldFromView, fx: 60, fy: 60 };
    const left = await sharesLeft([...around, square(3, -5)], { occlusion: true }, { camera, environment: EVEN_SKY });
    expect(left(54 * camera.width + 56)).toBeLessThan(0.5);
    expect(left(54 * camera.width + 70)).toBe(1);
  });

  test('the brightest light of a turned panorama casts the soft shadow that rays find', async () => {
    const [inPanorama, towards, sine] = [vec3.normalize([0, 2, 1]), vec3.normalize([-1, 2, 0]), 0.18];
    const environment = sky((from) => (vec3.dot(from, inPanorama) > Math.sqrt(1 - sine ** 2) ? 25 : 0), -90);
    const shapes = [FLOOR, ROOF];
    const [left, rays] = [await sharesLeft(shapes, { shadows: true }, { environment }), raysIn(shapes)];
    const pairs = rays
      .floorPoints(CAMERA)
      .map(({ pixel, point }) => [left(pixel), rays.freeShare(point, towards, sine, Infinity, 32)]);
    expect(errorInShade(pairs)).toBeLessThan(0.08);
    expect(pairs.filter(([drawn]) => drawn > 0.25 && drawn < 0.75).length).toBeGreaterThan(10);
  });

  const lamp = { color: [1, 1, 1], coneDegrees: 100, coneSoftness: 0.1, direction: vec3.normalize([0.5, -1, -0.2]) };
  test.each([
    ['a sun', { ...lamp, kind: 'sun', intensity: 3, position: [0, 0, 0] }],
    ['a spot', { ...lamp, kind: 'spot', intensity: 30, position: [-1.3, 3, 0.5] }],
    ['a lamp far away', { ...lamp, kind: 'point', intensity: 300, position: [-4, 9, 2] }],
    ['a lamp among the meshes', { ...lamp, kind: 'point', intensity: 15, position: [-1.5, 2, 0.5] }],
  ])('%s lights just what rays reach', async (_, light) => {
    const [shapes, options] = [[FLOOR, ROOF], { environment: NIGHT, lights: [light] }];
    const [objects, rays] = [[await upload(shapes)], raysIn(shapes)];
    const [plain, shadowed] = [
      await draw(objects, options),
      await draw(objects, { ...options, finish: { shadows: true } }),
    ];
    const pairs = rays
      .floorPoints(CAMERA)
      .filter(({ pixel }) => plain[4 * pixel] > 30)
      .map(({ pixel, point }) => {
        const toLight = light.kind === 'sun' ? vec3.scale(light.direction, -1) : vec3.subtract(light.position, point);
        return [shadowed[4 * pixel] / plain[4 * pixel], rays.freeShare(point, vec3.normalize(toLight), 0, Infinity, 1)];
      });
    expect(errorInShade(pairs)).toBeLessThan(0.05);
  });

  test('the ground lies under the meshes, and darkens by the sky that rays find hidden', async () => {
    const lift = mat4.translation([0, 1e6, 0]);
    const camera = { ...CAMERA, worldFromView: mat4.multiply(lift, CAMERA.worldFromView) };
    const left = await sharesLeft(
      [{ ...BLOCK, at: [lift] }],
      { ground: true },
      { camera, environment: EVEN_SKY },
      1 / 0.65,
    );
    const rays = raysIn([BLOCK]);
    const points = rays.floorPoints(CAMERA);
    const nearby = points.filter(({ point }) => vec3.length(point) < 1.3);
    const error = errorInShade(nearby.map(({ pixel, point }) => [left(pixel), rays.freeShare(point, [0, 1, 0], 1)]));
    expect(error).toBeLessThan(0.06);
    for (const { pixel, point } of points) if (vec3.length(point) > 2) expect(left(pixel)).toBe(1);
  });

  test('the ground touches the lowest vertex of a tilted mesh, and not its box', async () => {
    const { model } = await upload([
      shape(
        'triangles',
        [
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ],
        [0, 1, 2],
      ),
    ]);
    const worldFromModel = mat4.compose([0, 5, 0], fromAxisAngle([0, 0, 1], (-3 * Math.PI) / 4), [2, 2, 2]);
    expect(groundUnder([{ meshes: model.meshes, worldFromModel }])).toBeCloseTo(5 - Math.SQRT2, 6);
  });

  test('cut-outs, sections and the ray switch let light through, and a map is drawn only after a change', async () => {
    const options = { environment: NIGHT, lights: [{ ...lamp, kind: 'sun', intensity: 3, position: [0, 0, 0] }] };
    const [floor, roof] = [await upload([FLOOR]), await upload([ROOF])];
    const [x, y] = pixelOf(CAMERA, mat4.transformPoint(mat4.invert(CAMERA.worldFromView), [0.3, 0, 0.2])).map(
      Math.floor,
    );
    const isLit = async (object, more = {}) =>
      (await draw([floor, object], { ...options, finish: { shadows: true }, ...more }))[4 * (y * CAMERA.width + x)] >
      100;
    expect(await isLit(roof)).toBe(false);
    const passes = vi.spyOn(Recorder.prototype, 'renderPass');
    expect(await isLit(roof, { exposure: 1 })).toBe(false);
    const passCount = passes.mock.calls.length;
    passes.mockRestore();
    expect(passCount).toBe(1);

    expect(await isLit(roof, { sections: [{ point: [0, 0.5, 0], normal: [0, 1, 0], capped: false }] })).toBe(true);
    expect(await isLit(roof)).toBe(false);
    expect(await isLit({ ...roof, rays: { shadow: false } })).toBe(true);
    expect(await isLit({ ...roof, worldFromModel: mat4.translation([-1, 0, 0]) })).toBe(true);
    const material = { alphaMode: 'mask', baseColorTexture: textureUse(0) };
    const leaf = (alpha) =>
      upload([{ ...ROOF, uvs: [new Float32Array(16)], material }], [pngOf(1, 1, () => [9, 9, 9, alpha])]);
    expect([await isLit(await leaf(255)), await isLit(await leaf(0))]).toEqual([false, true]);
  });

  test('no shade falls on what is unlit or glows', async () => {
    for (const material of [
      { unlit: true },
      { baseColor: [0, 0, 0, 1], specular: 1e-9, ior: 1, emissive: [0.5, 0.5, 0.5] },
    ]) {
      const shapes = [{ ...FLOOR, material }, BLOCK];
      const left = await sharesLeft(shapes, { occlusion: true, shadows: true }, {});
      expect(
        Math.min(
          ...raysIn(shapes)
            .floorPoints(CAMERA)
            .map(({ pixel }) => left(pixel)),
        ),
      ).toBeGreaterThan(0.97);
    }
  });

  test.each([
    ['perspective', CAMERA],
    ['orthographic', FLAT_CAMERA],
  ])('edge lines follow the nine edges of a block that are in view, and nothing else, in %s', async (_, camera) => {
    const objects = [await upload([BLOCK])];
    const [plain, inked] = [await draw(objects, { camera }), await draw(objects, { camera, finish: { edges: true } })];
    const corner = (i: number) =>
      pixelOf(camera, mat4.transformPoint(mat4.invert(camera.worldFromView), vec3.at(BLOCK.positions, i)));
    const onEdges = ['23', '26', '37', '67', '13', '57', '46', '45', '15'].flatMap((ends) => {
      const [from, to] = [corner(Number(ends[0])), corner(Number(ends[1]))];
      return Array.from({ length: 41 }, (_, i) =>
        [0, 1].map((axis) => from[axis] + ((to[axis] - from[axis]) * i) / 40),
      );
    });
    const inks = Array.from({ length: camera.width * camera.height }, (_, pixel) => pixel)
      .filter((pixel) => plain[4 * pixel] - inked[4 * pixel] > 10)
      .map((pixel) => [(pixel % camera.width) + 0.5, Math.floor(pixel / camera.width) + 0.5]);
    const farthest = (points, others) =>
      Math.max(...points.map(([x, y]) => Math.min(...others.map(([u, v]) => Math.hypot(x - u, y - v)))));
    expect(farthest(inks, onEdges)).toBeLessThan(1.8);
    expect(farthest(onEdges, inks)).toBeLessThan(1.5);
  });

  test('a picture that is drawn in windows has no seam', async () => {
    const camera = { ...CAMERA, width: 4128, height: 36, cx: 4090, fx: 40, fy: 40 };
    const objects = [await upload([FLOOR, BLOCK])];
    const settings = { ...DEFAULT_FRAME_SETTINGS, finish: { occlusion: true, edges: true } };
    const painter = new RasterPainter(gpu, { objects, camera, settings }, renderer);
    const { values } = (await drawInParts(painter, camera, { first: 0, end: 258 * 3 }).next()).value;
    const atOnce = await draw(objects, { ...settings, camera: { ...camera, width: 128, cx: 90 } });
    const differences = Array.from(atOnce, (byte, at) =>
      Math.abs(byte - values[4 * (4128 * (at >> 9) + 4000) + (at % 512)]),
    );
    expect(Math.max(...differences)).toBeLessThan(8);
  });

  test('the mesh views show a material’s own values, also of glass', async () => {
    const material = {
      baseColor: [0.5, 0.25, 1, 1],
      roughness: 0.8,
      metallic: 0.5,
      emissive: [0.1, 0, 0.3],
      transmission: 1,
      metallicRoughnessTexture: textureUse(0),
      occlusionTexture: textureUse(0),
    };
    const objects = [await upload([{ ...square(), material }], [pngOf(1, 1, () => [50, 100, 200])])];
    const at = async (meshView, x = 16, y = 16) =>
      Array.from((await draw(objects, { camera: FRONT_CAMERA, meshView })).subarray(4 * (32 * y + x)).subarray(0, 3));
    const bytes = (values) => values.map((value) => expect.closeTo(value, -0.4));
    expect(await at('normals')).toEqual(bytes([127.5, 127.5, 255]));
    expect(await at('baseColor')).toEqual(bytes([0.5, 0.25, 1].map(srgbByte)));
    expect(await at('emissive')).toEqual(bytes([0.1, 0, 0.3].map(srgbByte)));
    expect(await at('roughness')).toEqual(bytes([80, 80, 80]));
    expect(await at('metallic')).toEqual(bytes([100, 100, 100]));
    expect(await at('occlusion')).toEqual(bytes([50, 50, 50]));
    const [red, green, blue] = await at('clay');
    expect([red > green, green > blue]).toEqual([true, true]);
    // A cell of the checker is two pixels wide.
    const cells = [await at('checker', 16, 16), await at('checker', 18, 16), await at('checker', 18, 18)];
    expect(Math.abs(cells[0][2] - cells[1][2])).toBeGreaterThan(60);
    expect(Math.abs(cells[0][2] - cells[2][2])).toBeLessThan(8);
  });
});
