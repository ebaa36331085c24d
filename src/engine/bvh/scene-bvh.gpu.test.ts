import { afterEach, describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/bounds.ts';
import * as mat4 from '../../geometry/mat4.ts';
import { seededRandom } from '../../geometry/random.ts';
import * as vec3 from '../../geometry/vec3.ts';
import { OutOfMemoryError } from '../gpu/errors.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { SceneBvh } from './scene-bvh.ts';
import { expectBruteForce, instanceOf, randomTransform, scatter, shapeOf } from './test-scenes.ts';

const gpu = await testGpu({ portable: true });
const RAY = { origin: [0.2, 0.2, 10], direction: [0, 0, -1] } as const;
const TRIANGLE = shapeOf('triangles', [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
]);

const bvhBytes = () => gpu.memory.report().owners.find(({ owner }) => owner === 'bvh')?.bytes ?? 0;
const soup = (count) => instanceOf(gpu, shapeOf('triangles', scatter(seededRandom(count), 'triangles', count)));
const moved = (instance, offset) => ({ ...instance, worldFromGeometry: mat4.translation(offset) });

let bvh = new SceneBvh(gpu);
afterEach(() => {
  bvh.release();
  bvh = new SceneBvh(gpu);
  expect(bvhBytes()).toBe(0);
});

describe('updates', () => {
  test('do only the work that the change needs', async () => {
    const [a, b] = [soup(100), soup(50)];
    const work = async (instances) => {
      await bvh.update(instances);
      const { bottomBuilds, topBuilds, refits } = bvh.stats();
      return [bottomBuilds, topBuilds, refits];
    };
    expect(await work([a, moved(a, [3, 0, 0])])).toEqual([1, 1, 0]);
    expect(bvh.stats()).toMatchObject({ instances: 2, elements: 100, nodes: 99 + 1, pages: 1 });
    expect(await work([{ ...a, object: 5 }, moved(a, [3, 0, 0])])).toEqual([1, 1, 0]);
    const before = bvhBytes();
    expect(await work([a, moved(a, [4, 0, 0])])).toEqual([1, 1, 1]);
    expect(bvhBytes()).toBe(before);
    expect(await work([b, a])).toEqual([2, 2, 1]);
    const { bytes } = bvh.stats();
    expect(await work([b])).toEqual([2, 3, 1]);
    expect(bvh.stats()).toMatchObject({ instances: 1, elements: 50, nodes: 49 + 1 });
    expect(bytes - bvh.stats().bytes).toBeGreaterThanOrEqual(100 * 72);
    await bvh.update([soup(0)]);
    expect(bvhBytes()).toBe(0);
    expect(await bvh.pick(RAY)).toBeUndefined();
  });

  test.each([64, 65, 700])('refit %i instances, some or all', async (count) => {
    const random = seededRandom(count);
    let instances = Array(count).fill(soup(3));
    for (const share of [1, 0.3, 1]) {
      instances = instances.map((i) =>
        random() < share ? { ...i, worldFromGeometry: randomTransform(random, 8) } : i,
      );
      await bvh.update(instances);
      await expectBruteForce(bvh, instances, random, { count: 65 });
    }
    expect(bvh.stats()).toMatchObject({ topBuilds: 1, refits: 2 });
  });

  test('and picks take effect in the order they were called, with what they were given then', async () => {
    const triangle = instanceOf(gpu, TRIANGLE);
    const matrix = [...mat4.IDENTITY];
    const answers = [1, 2, 3].map((height) => {
      matrix[14] = height;
      void bvh.update([{ ...triangle, worldFromGeometry: matrix, object: height }]);
      return bvh.pick(RAY);
    });
    triangle.geometry.positions.release();
    triangle.geometry.indices.release();
    expect((await Promise.all(answers)).map((hit) => [hit?.object, Math.round(hit!.t)])).toEqual([
      [1, 9],
      [2, 8],
      [3, 7],
    ]);
    expect(() => triangle.geometry.positions.raw).toThrow('after its last release');
  });

  test('that run out of memory, at whichever buffer, leave the scene as it was', async () => {
    const [triangle, other] = [instanceOf(gpu, TRIANGLE), moved(soup(500), [9, 9, 9])];
    const { budget } = gpu.memory;
    await bvh.update([triangle]);
    const stats = bvh.stats();
    let failures = 0;
    for (let spare = 0; ; spare += 9000) {
      gpu.memory.trim();
      gpu.memory.budget = gpu.memory.report().used + spare;
      const error = await bvh.update([other, triangle]).catch((thrown) => thrown);
      gpu.memory.budget = budget;
      if (!error) break;
      failures++;
      expect(error).toBeInstanceOf(OutOfMemoryError);
      expect(bvh.stats()).toEqual(stats);
      expect((await bvh.pick(RAY))?.instance).toBe(0);
    }
    expect(failures).toBeGreaterThan(5);
    expect((await bvh.pick(RAY))?.instance).toBe(1);
  });
});

test('release stops a build at any point, returns all memory, and allows a new scene', async () => {
  const [large, triangle] = [soup(3000), instanceOf(gpu, TRIANGLE)];
  const start = gpu.memory.report().used;
  for (let waits = 0; waits < 5; waits++) {
    const calls = [bvh.update([large, triangle]), bvh.pick(RAY)];
    for (let i = 0; i < waits; i++) await gpu.finished();
    bvh.release();
    await Promise.all(calls);
    expect(await bvh.pick(RAY)).toBeUndefined();
    expect(gpu.memory.report().used).toBe(start);
  }
  void bvh.update([large]);
  bvh.release();
  await bvh.update([triangle]);
  expect((await bvh.pick(RAY))?.t).toBeCloseTo(10);
});

test('bad arguments are refused by name', async () => {
  await expect(bvh.closestHits([RAY, { ...RAY, direction: [0, 0, 0] }])).rejects.toThrow('Ray 1 needs');
  await expect(bvh.pick({ ...RAY, origin: [NaN, 0, 0] })).rejects.toThrow('finite origin');
  await expect(bvh.pick(RAY, { radiusPerDepth: -1 })).rejects.toThrow('radiusPerDepth');
  await expect(bvh.pick(RAY, { tMin: 2, tMax: 1 })).rejects.toThrow('from t = 2 to t = 1');
  await expect(bvh.levelBoxes({ level: 0.5 })).rejects.toThrow('level must be');
  await expect(bvh.update(Array(1_000_000).fill(instanceOf(gpu, TRIANGLE)))).rejects.toThrow(
    'maxStorageBufferBindingSize',
  );
});

describe('level boxes', () => {
  const FAR = 5_000_000.25;
  /** The corners of a unit cube: a tree of 1, 2 and 4 nodes. */
  const cube = instanceOf(gpu, shapeOf('points', bounds.corners({ min: [0, 0, 0], max: [1, 1, 1] })));
  const row = [0, 10, 100, 110].map((x, i) => ({ ...moved(cube, [FAR + x, 0, 0]), object: i < 3 ? 1 : 2 }));

  /** Each box's span along x, from FAR. */
  async function spans(request) {
    const { lines, origin, boxes } = await bvh.levelBoxes(request);
    expect(lines.length).toBe(72 * boxes);
    return Array.from({ length: boxes }, (_, box) => {
      const { min, max } = bounds.ofPositions(lines.subarray(72 * box, 72 * box + 72));
      return [min, max].map(([x]) => Math.round(100 * (x + origin[0] - FAR)) / 100 + 0).join('..');
    });
  }

  test('run through the top level and on into the bottom levels', async () => {
    expect(await bvh.levelBoxes({ level: 0 })).toMatchObject({ boxes: 0, levels: 0 });
    await bvh.update(row);
    expect(await spans({ level: 0 })).toEqual(['0..111']);
    expect(await spans({ level: 1 })).toEqual(['0..11', '100..111']);
    expect(await spans({ level: 2 })).toEqual(['0..1', '10..11', '100..101', '110..111']);
    expect(await bvh.levelBoxes({ level: 4 })).toMatchObject({ boxes: 16, total: 16, capped: false, levels: 5 });
    expect(await bvh.levelBoxes({ level: 5 })).toMatchObject({ boxes: 0, levels: 5 });
    await bvh.update(row.with(0, moved(cube, [FAR - 7, 0, 0])));
    expect(await spans({ level: 1 })).toEqual(['-7..11', '100..111']);
  });

  test('of one object start at the lowest node that holds it', async () => {
    await bvh.update(row);
    expect(await spans({ level: 0, object: 2 })).toEqual(['110..111']);
    expect(await spans({ level: 1, object: 2 })).toEqual(['110..110', '111..111']);
    expect(await spans({ level: 2, object: 1 })).toEqual(['0..1', '10..11', '100..101']);
    expect((await bvh.levelBoxes({ level: 0, object: 2 })).levels).toBe(3);
    expect(await bvh.levelBoxes({ level: 0, object: 9 })).toMatchObject({ boxes: 0, levels: 0 });
  });

  test('past the cap are an even sample', async () => {
    await bvh.update(row);
    expect(await bvh.levelBoxes({ level: 4, maxBoxes: 4 })).toMatchObject({ boxes: 4, total: 16, capped: true });
    expect(await spans({ level: 4, maxBoxes: 4 })).toEqual(['0..0', '10..10', '100..100', '110..110']);
  });

  test('turn with their instance, as twelve different edges', async () => {
    const transform = randomTransform(seededRandom(1));
    await bvh.update([{ ...cube, worldFromGeometry: transform }]);
    const { lines, origin } = await bvh.levelBoxes({ level: 0 });
    const local = (end) => mat4.transformPoint(mat4.invert(transform), vec3.add(vec3.at(lines, end), origin));
    const edges = Array.from({ length: 12 }, (_, edge) => [local(2 * edge), local(2 * edge + 1)]);
    for (const [a, b] of edges) expect(vec3.distance(a, b)).toBeCloseTo(1, 4);
    expect(new Set(edges.map(([a, b]) => vec3.add(a, b).map(Math.round).join())).size).toBe(12);
  });
});
