import { afterEach, describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { cornersOf } from './brute-force.ts';
import { SceneBvh } from './scene-bvh.ts';
import { expectBruteForce, instanceOf, randomTransform, randomVector, scatter, shapeOf } from './test-scenes.ts';

const KINDS = ['triangles', 'lines', 'points'] as const;

const TRIANGLE = shapeOf('triangles', [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
]);
const DOWN_Z = { origin: [0.25, 0.5, 4], direction: [0, 0, -2] } as const;

/** The surface of a cube of side 2, each face a grid of `cells` by `cells` squares, with `warp` applied. */
function closedSurface(cells, warp = (point) => point) {
  const corners: vec3.Vec3[] = [];
  for (let face = 0; face < 6; face++) {
    for (let cell = 0; cell < cells * cells; cell++) {
      for (const corner of [0, 1, 3, 0, 3, 2]) {
        const [column, row] = [(cell % cells) + (corner & 1), Math.floor(cell / cells) + (corner >> 1)];
        const point = [face < 3 ? -1 : 1, (2 * column) / cells - 1, (2 * row) / cells - 1];
        corners.push(warp([0, 1, 2].map((axis) => point[(axis + face) % 3])));
      }
    }
  }
  return shapeOf('triangles', corners);
}

/** Each sets one more bit of a Morton code, so together they make a binary tree that is one long chain. */
const CHAIN = Array.from({ length: 48 }, (_, i) =>
  vec3.scale(mat4.column(mat4.IDENTITY, i % 3), 2 ** -Math.floor(i / 3)),
);

describe.each(DEVICE_KINDS)('closest hits at $kind', async (options) => {
  const gpu = await testGpu(options);
  const bvh = new SceneBvh(gpu, { quality: options.portable ? 'fast' : 'high' });
  afterEach(() => bvh.release());

  test.each([1, 2])('mixed scene %i equals brute force, built and refitted', async (seed) => {
    const random = seededRandom(seed);
    const shared = KINDS.flatMap((kind) =>
      [0, 1, 2, 150].map((count) => instanceOf(gpu, shapeOf(kind, scatter(random, kind, count)))),
    );
    let instances = [...shared, ...shared].map((instance, i) => ({ ...instance, object: 100 + (i >> 1) }));
    const { bottomBuilds } = bvh.stats();
    for (let round = 0; round < 3; round++) {
      instances = instances.map((instance, i) =>
        round === 1 && i % 3 ? instance : { ...instance, worldFromGeometry: randomTransform(random, 3 + 3 * round) },
      );
      await bvh.update(instances);
      const hits = await expectBruteForce(bvh, instances, random, { radiusPerDepth: 0.01, count: 200 });
      expect(new Set(hits.map((hit) => instances[hit.instance].shape.kind)).size).toBe(3);
    }
    expect(bvh.stats().bottomBuilds - bottomBuilds).toBe(9);
  });

  test('a hit names its element, place and distance, from either side and within the range asked for', async () => {
    await bvh.update([instanceOf(gpu, shapeOf('points', [])), instanceOf(gpu, TRIANGLE, mat4.IDENTITY, 7)]);
    const hit = {
      part: 0,
      object: 7,
      instance: 1,
      element: 0,
      t: expect.closeTo(2, 5),
      uv: [expect.closeTo(0.25, 5), expect.closeTo(0.5, 5)],
    };
    expect(await bvh.pick(DOWN_Z)).toEqual(hit);
    expect(await bvh.pick({ origin: [0.25, 0.5, -4], direction: [0, 0, 2] })).toEqual(hit);
    expect(await bvh.pick(DOWN_Z, { tMin: 1.99, tMax: 2.01 })).toEqual(hit);
    expect(await bvh.pick(DOWN_Z, { tMin: 2.01 })).toBeUndefined();
    expect(await bvh.pick(DOWN_Z, { tMax: 1.99 })).toBeUndefined();
    expect(await bvh.pick({ ...DOWN_Z, direction: [0, 0, 1] })).toBeUndefined();
    expect(await bvh.pick({ ...DOWN_Z, origin: [0.51, 0.5, 4] }, { radiusPerDepth: 1 })).toBeUndefined();
    expect(await bvh.closestHits([])).toEqual([]);
  });

  test('a segment that runs from behind the origin is hit where it looks nearest', async () => {
    await bvh.update([
      instanceOf(
        gpu,
        shapeOf('lines', [
          [0.1, 0, -1],
          [0.2, 0, 50],
        ]),
      ),
    ]);
    const ray = { origin: [0, 0, 0], direction: [0, 0, 1] } as const;
    expect((await bvh.pick(ray, { radiusPerDepth: 0.005 }))?.t).toBeCloseTo(50, 3);
    expect(await bvh.pick(ray, { radiusPerDepth: 0.003 })).toBeUndefined();
  });

  test('duplicate centroids, degenerate triangles and one huge triangle among tiny ones', async () => {
    const random = seededRandom(3);
    const concentric = Array.from({ length: 300 }, () => randomVector(random)).flatMap((corner): vec3.Vec3[] => [
      corner,
      vec3.scale(corner, -1),
      [corner[0], -corner[1], 0],
    ]);
    const degenerate = scatter(random, 'points', 30).flatMap((a, i) => [a, a, i % 2 ? a : randomVector(random)]);
    const huge: vec3.Vec3[] = [
      [-300, -300, -2],
      [300, -300, -2],
      [0, 600, -2],
    ];
    const instances = [
      instanceOf(gpu, shapeOf('triangles', [...degenerate, ...concentric]), mat4.translation([0, 0, 8])),
      instanceOf(gpu, shapeOf('triangles', [...scatter(random, 'triangles', 300, 0.03), ...huge])),
    ];
    await bvh.update(instances);
    const hits = await expectBruteForce(bvh, instances, random, { count: 400 });
    expect(hits.some(({ instance, element }) => instance === 1 && element === 300)).toBe(true);
  });

  test('of coincident elements, the first of the first instance wins', async () => {
    const stack = instanceOf(gpu, shapeOf('triangles', Array(200).fill(cornersOf(TRIANGLE, 0)).flat()));
    await bvh.update(Array(70).fill(stack));
    expect(await bvh.pick(DOWN_Z)).toMatchObject({ instance: 0, element: 0 });
  });

  test('no ray slips through a shared edge or corner', async () => {
    const random = seededRandom(4);
    const lumpy = (point) => vec3.scale(vec3.normalize(point), 1 + 0.1 * Math.sin(5 * point[0] + 3 * point[1]));
    for (const [shape, transform] of [
      [closedSurface(4), mat4.IDENTITY],
      [closedSurface(5, lumpy), mat4.IDENTITY],
      [closedSurface(5, lumpy), randomTransform(random)],
    ] as const) {
      await bvh.update([instanceOf(gpu, shape, transform)]);
      const rays = Array.from({ length: shape.indices.length }, (_, edge) => {
        const corners = cornersOf(shape, Math.floor(edge / 3));
        const [a, b] = [corners[edge % 3], corners[(edge + 1) % 3]];
        return [0, 0.5, random()].flatMap((along) => {
          const target = vec3.add(a, vec3.scale(vec3.subtract(b, a), along));
          return [vec3.scale(target, 0), randomVector(random, 0.4)].map((origin) => ({
            origin: mat4.transformPoint(transform, origin),
            direction: mat4.transformDirection(transform, vec3.subtract(target, origin)),
          }));
        });
      }).flat();
      const hits = await bvh.closestHits(rays);
      expect(hits.length).toBe(rays.length);
      expect(rays.filter((_, i) => !(Math.abs((hits[i]?.t ?? 0) - 1) < 1e-4))).toEqual([]);
    }
  });

  test.runIf(options.portable)(
    'two chains, one in the other, are deeper than the first stack and lose nothing',
    async () => {
      // Four points a link give each a node, and so leave a sibling on the stack at every level.
      const links = [...CHAIN, ...Array(20).fill([0, 0, 0])].flatMap((link) => Array(4).fill(link));
      const chain = instanceOf(gpu, shapeOf('points', links));
      const instances = links.map((offset) => ({
        ...chain,
        worldFromGeometry: mat4.translation(vec3.scale(offset, 1000)),
      }));
      await bvh.update(instances);
      expect(bvh.stats().depth).toBeGreaterThan(14);
      expect(Number.parseInt(bvh.view()!.constants.BVH_STACK_SIZE)).toBeGreaterThan(16);
      // This cone holds every box. `tMin` picks the one with the answer.
      const diagonal = { origin: [-1, -1, -1], direction: [1, 1, 1] } as const;
      const tOf = (link) => 1 + link / 3;
      for (const link of [2 ** -8, 2 ** -10, 2 ** -12, 1000 / 2 ** 10]) {
        const hit = await bvh.pick(diagonal, { radiusPerDepth: 10, tMin: tOf(link) - 1e-5 });
        expect(hit?.t).toBeCloseTo(tOf(link), 5);
      }
    },
  );

  test('small objects stay accurate millions of units from the origin and from each other', async () => {
    const random = seededRandom(6);
    const shape = instanceOf(gpu, shapeOf('triangles', scatter(random, 'triangles', 100, 0.05)));
    const near = (site) => ({
      ...shape,
      worldFromGeometry: mat4.multiply(mat4.translation(site), randomTransform(random)),
    });
    const sites = [
      [0, 0, 0],
      [4_512_345.678, 310.5, -5_412_345.321],
      [4_512_346, 311, -5_412_344],
      [-3e9, 1e9, 0.5],
    ];
    for (const instances of [sites.map(near), sites.toReversed().map(near)]) {
      await bvh.update(instances);
      const hits = await expectBruteForce(bvh, instances, random);
      expect(new Set(hits.map((hit) => hit.instance)).size).toBe(4);
    }
  });

  test.each([1e-9, 1e9])('geometry of size %d, as it is and scaled back to 1', async (size) => {
    const random = seededRandom(7);
    const corners = scatter(random, 'triangles', 100).map((corner) => vec3.scale(corner, size));
    const instance = instanceOf(gpu, shapeOf('triangles', corners));
    for (const scale of [1, 1 / size]) {
      const instances = [
        { ...instance, worldFromGeometry: mat4.compose([0, 0, 0], [0, 0, 0, 1], [scale, scale, scale]) },
      ];
      await bvh.update(instances);
      await expectBruteForce(bvh, instances, random, { distance: 4 * size * scale });
    }
  });

  test('a model scaled flat is still hit; one scaled to nothing, or by no number, is left out', async () => {
    const cube = instanceOf(gpu, closedSurface(2));
    const scaled = (size) => ({ ...cube, worldFromGeometry: mat4.compose([0, 0, 1], [0, 0, 0, 1], size) });
    await bvh.update([scaled([0, 0, 0]), scaled([0, 0, 5]), scaled([NaN, 1, 1]), scaled([1, 1, 0])]);
    expect(await bvh.pick(DOWN_Z)).toMatchObject({ instance: 3, t: expect.closeTo(1.5, 3) });
    expect(bvh.stats().instances).toBe(1);
    await bvh.update([scaled([2, 2, 2]), scaled([0, 0, 5]), scaled([NaN, 1, 1]), scaled([1, 1, 0])]);
    expect(await bvh.pick(DOWN_Z)).toMatchObject({ instance: 0, t: expect.closeTo(0.5, 3) });
  });

  test('a scene spread over pages equals brute force as models come and go', async () => {
    const random = seededRandom(8);
    const paged = new SceneBvh(gpu, { pageBytes: 8000 });
    const all = [450, 30, 90, 120, 60, 10].map((count, i) =>
      instanceOf(gpu, shapeOf(KINDS[i % 3], scatter(random, KINDS[i % 3], count)), randomTransform(random, 1), i),
    );
    const pageCounts: number[] = [];
    for (const chosen of [
      [0, 1, 2, 3],
      [3, 4, 0, 5],
      [5, 4, 3],
    ]) {
      const instances = chosen.map((i) => all[i]);
      await paged.update(instances);
      await expectBruteForce(paged, instances, random, { radiusPerDepth: 0.005 });
      pageCounts.push(paged.stats().pages);
    }
    expect(pageCounts[0]).toBeGreaterThanOrEqual(4);
    expect(pageCounts[2]).toBeLessThanOrEqual(2);
    paged.release();
  });
});
