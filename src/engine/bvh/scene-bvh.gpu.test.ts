import { afterEach, describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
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
afterEach(async () => {
  await bvh.settled();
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
    expect(bvh.stats()).toMatchObject({ instances: 2, elements: 100, pages: 1 });
    expect(await work([{ ...a }, moved(a, [3, 0, 0])])).toEqual([1, 1, 0]);
    const before = bvhBytes();
    expect(await work([a, moved(a, [4, 0, 0])])).toEqual([1, 1, 1]);
    expect(bvhBytes()).toBe(before);
    expect(await work([b, a])).toEqual([2, 2, 1]);
    const { bytes } = bvh.stats();
    expect(await work([b])).toEqual([2, 3, 1]);
    expect(bvh.stats()).toMatchObject({ instances: 1, elements: 50 });
    expect(bytes - bvh.stats().bytes).toBeGreaterThanOrEqual(100 * 40);
    await bvh.update([soup(0)]);
    expect(bvhBytes()).toBe(0);
    expect(await bvh.pick(RAY)).toBeUndefined();
  });

  test.each([8, 700])('refit %i instances, some or all, and rebuild once they have changed places', async (count) => {
    const random = seededRandom(count);
    const shape = soup(3);
    const scattered = () => ({ ...shape, worldFromGeometry: randomTransform(random, 30) });
    let instances = Array.from({ length: count }, scattered);
    const update = async (change) => {
      instances = instances.map(change);
      await bvh.update(instances);
      await expectBruteForce(bvh, instances, random, { count: 65 });
      await bvh.settled();
      const { topBuilds, refits } = bvh.stats();
      return [topBuilds, refits];
    };
    const nudged = (i) => ({
      ...i,
      worldFromGeometry: mat4.multiply(i.worldFromGeometry, mat4.translation([0.2, 0, 0])),
    });
    expect(await update((i) => i)).toEqual([1, 0]);
    expect(await update((i, index) => (index % 3 === 1 ? nudged(i) : i))).toEqual([1, 1]);
    expect(await update(nudged)).toEqual([1, 2]);
    expect(await update(scattered)).toEqual([1, 3]);
    // One node holds eight instances equally well in any order.
    expect(await update((i) => i)).toEqual([count > 8 ? 2 : 1, 3]);
  });

  test('refit a new pose, and rebuild once the pose has scrambled the tree', async () => {
    const random = seededRandom(1);
    const instance = instanceOf(gpu, shapeOf('triangles', scatter(random, 'triangles', 900, 0.03)));
    const { geometry, shape } = instance;
    const pose = async (positions) => {
      shape.positions.set(positions);
      gpu.device.queue.writeBuffer(geometry.positions.raw, 0, shape.positions);
      geometry.revision = (geometry.revision ?? 0) + 1;
      await bvh.update([instance]);
      await expectBruteForce(bvh, [instance], random, { count: 40 });
      await bvh.settled();
      const { bottomBuilds, bottomRefits, cost } = bvh.stats();
      return { work: [bottomBuilds, bottomRefits], cost };
    };
    const built = await pose(shape.positions);
    expect((await pose(shape.positions.map((value) => 2 * value + 9))).work).toEqual([1, 1]);
    const scrambled = await pose(shapeOf('triangles', scatter(random, 'triangles', 900, 0.03)).positions);
    expect(scrambled.work).toEqual([1, 2]);
    expect(scrambled.cost).toBeGreaterThan(3 * built.cost);
    const rebuilt = await pose(shape.positions);
    expect(rebuilt.work).toEqual([2, 2]);
    expect(rebuilt.cost).toBeLessThan(1.2 * built.cost);
  });

  test('of a better quality give one tree to shapes that stand together, and tell them apart', async () => {
    const random = seededRandom(5);
    const [a, empty, b, c] = [30, 0, 50, 20].map(soup);
    const model = (transform) =>
      [a, empty, { ...b, opacity: 0.5 }, c].map((i) => ({ ...i, worldFromGeometry: transform }));
    const twice = [...model(randomTransform(random)), ...model(randomTransform(random))];
    const treesFor = async (instances) => {
      const before = bvh.stats().bottomBuilds;
      await bvh.update(instances, 'balanced');
      const hits = await expectBruteForce(bvh, instances, random);
      expect(new Set(hits.map((hit) => hit.instance)).size).toBe(6);
      expect(bvh.stats()).toMatchObject({ instances: 6, elements: 100 });
      return bvh.stats().bottomBuilds - before;
    };
    expect(await treesFor(twice)).toBe(1);
    expect(await treesFor([...twice.slice(0, 4), ...model(randomTransform(random))])).toBe(0);
    // The middle one of the three leaves, and the other two stay together.
    expect(await treesFor(twice.with(6, moved(b, [5, 0, 0])).with(2, moved(b, [0, 5, 0])))).toBe(2);
    // Joining would now store some twice.
    expect(await treesFor(twice.with(7, moved(c, [5, 0, 0])))).toBe(2);

    const half = { ...instanceOf(gpu, TRIANGLE), opacity: 0.5 };
    await bvh.update(
      [
        instanceOf(
          gpu,
          shapeOf('triangles', [
            [5, 5, 5],
            [5, 6, 5],
            [6, 5, 5],
          ]),
        ),
        half,
      ],
      'balanced',
    );
    const rays = Float32Array.of(0.2, 0.2, 9, 0, 0, -1, 5.2, 5.2, 9, 0, 0, -1);
    expect([...(await bvh.transmittances(rays))]).toEqual([0.5, 0]);
    const { ids } = await bvh.closestPoints({ points: new Float32Array(6), origin: [0, 0, 0] });
    expect([...ids]).toEqual([1, 0]);
  });

  test('reuse their scratch', async () => {
    const [a, b] = [soup(600), soup(600)];
    const pooledAfter = async (instance) => {
      await bvh.update([instance]);
      await bvh.settled();
      return gpu.memory.report().pooled;
    };
    await pooledAfter(a);
    const pooled = await pooledAfter(b);
    expect([await pooledAfter(a), await pooledAfter(b)]).toEqual([pooled, pooled]);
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
    await bvh.settled();
    const stats = bvh.stats();
    let failures = 0;
    for (let spare = 0; ; spare += 9000) {
      await bvh.settled();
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
    await bvh.settled();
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
  await expect(bvh.pick(RAY, { time: 2 })).rejects.toThrow('time must be');
  const paged = new SceneBvh(gpu, { pageBytes: 400 });
  await paged.update([soup(11)]);
  expect(() => paged.view()).toThrow('maxStorageBufferBindingSize has room for 10');
  paged.release();
  await expect(bvh.levelBoxes({ level: 0.5 })).rejects.toThrow('level must be');
  await expect(bvh.update(Array(1_000_000).fill(instanceOf(gpu, TRIANGLE)))).rejects.toThrow(
    'maxStorageBufferBindingSize',
  );
});

describe('level boxes', () => {
  const FAR = 5_000_000.25;
  /** Four points at each corner of a unit cube: a root and eight nodes. */
  const corners = bounds.corners({ min: [0, 0, 0], max: [1, 1, 1] });
  const cube = instanceOf(gpu, shapeOf('points', [...corners, ...corners, ...corners, ...corners]));
  const row = [0, 10, 100, 110].map((x, i) => ({ ...moved(cube, [FAR + x, 0, 0]), object: i < 3 ? 1 : 2 }));

  /** Each box's span along x, from FAR. */
  async function spans(request) {
    const { lines, origin, boxes } = await bvh.levelBoxes(request);
    expect(lines.length).toBe(72 * boxes);
    return Array.from({ length: boxes }, (_, box) => {
      const { min, max } = bounds.ofPositions(lines.subarray(72 * box, 72 * box + 72));
      return [min, max].map(([x]) => Math.round(x + origin[0] - FAR) + 0).join('..');
    }).sort();
  }

  test('run through the top level and on into the bottom levels', async () => {
    expect(await bvh.levelBoxes({ level: 0 })).toMatchObject({ boxes: 0, levels: 0 });
    await bvh.update(row);
    expect(await spans({ level: 0 })).toEqual(['0..111']);
    expect(await spans({ level: 1 })).toEqual(['0..1', '10..11', '100..101', '110..111']);
    expect(await bvh.levelBoxes({ level: 2 })).toMatchObject({ boxes: 32, total: 32, capped: false, levels: 3 });
    expect(await bvh.levelBoxes({ level: 3 })).toMatchObject({ boxes: 0, levels: 3 });
    await bvh.update(row.with(0, moved(cube, [FAR - 7, 0, 0])));
    expect(await spans({ level: 0 })).toEqual(['-7..111']);
  });

  test('of one object start at the lowest node that holds it', async () => {
    await bvh.update(row);
    expect(await spans({ level: 0, object: 2 })).toEqual(['110..111']);
    expect(await spans({ level: 1, object: 2 })).toEqual([...Array(4).fill('110..110'), ...Array(4).fill('111..111')]);
    expect(await spans({ level: 1, object: 1 })).toEqual(['0..1', '10..11', '100..101']);
    expect((await bvh.levelBoxes({ level: 0, object: 2 })).levels).toBe(2);
    expect(await bvh.levelBoxes({ level: 0, object: 9 })).toMatchObject({ boxes: 0, levels: 0 });
  });

  test('past the cap are an even sample', async () => {
    await bvh.update(row);
    expect(await bvh.levelBoxes({ level: 2, maxBoxes: 4 })).toMatchObject({ boxes: 4, total: 32, capped: true });
    const tens = (await spans({ level: 2, maxBoxes: 4 })).map((span) => Math.round(Number.parseInt(span) / 10));
    expect(new Set(tens)).toEqual(new Set([0, 1, 10, 11]));
  });

  test('turn with their instance, as twelve different edges', async () => {
    const transform = randomTransform(seededRandom(1));
    await bvh.update([{ ...cube, worldFromGeometry: transform }]);
    const { lines, origin } = await bvh.levelBoxes({ level: 0 });
    const local = (end) => mat4.transformPoint(mat4.invert(transform), vec3.add(vec3.at(lines, end), origin));
    const edges = Array.from({ length: 12 }, (_, edge) => [local(2 * edge), local(2 * edge + 1)]);
    for (const [a, b] of edges) expect(vec3.distance(a, b)).toBeCloseTo(1, 1);
    expect(new Set(edges.map(([a, b]) => vec3.add(a, b).map(Math.round).join())).size).toBe(12);
  });
});
