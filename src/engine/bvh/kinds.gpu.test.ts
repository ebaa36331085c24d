import { afterAll, describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import { packRays } from '../../geometry/rays/packed-rays.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import { testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { GpuSplats } from '../splats/gpu-splats.ts';
import { meetSolid, transformRay } from './brute-force-kinds.ts';
import { CORNER_COUNTS, distanceTo } from './brute-force.ts';
import { splatGeometries, withRadius } from './geometry.ts';
import { ALL_RAYS, RAY, VOLUME_RAY } from './instance.ts';
import { SceneBvh } from './scene-bvh.ts';
import { instanceOf, randomTransform, randomVector, scatter, shapeOf } from './test-scenes.ts';

const gpu = await testGpu({ portable: true });
const RAYS = gpu.adapter.software ? 130 : 1000;

/** Lists of numbers that are evenly spaced over times 0 to 1, blended. */
function blend(steps, time) {
  const at = time * (steps.length - 1);
  const [a, b] = [steps[Math.floor(at)], steps[Math.ceil(at)]];
  return Array.from(a, (value, i) => value + (at % 1) * (b[i] - value));
}

/** Some elements share their centre, and some have no length or area. */
function shapes(random, kind, count, steps, radius?) {
  const perElement = CORNER_COUNTS[kind];
  const corners = scatter(random, kind, count).map((corner, i, all) => {
    const first = i - (i % perElement);
    if (i < 3 * perElement) return all[first];
    return i < 9 * perElement ? vec3.scale(randomVector(random, 0.3), Number(i % perElement === 2)) : corner;
  });
  const shape = shapeOf(kind, corners);
  const poses = Array.from({ length: steps }, (_, i) => shape.positions.map((value) => value + 0.2 * i * random()));
  const radii = Float32Array.from(corners, () => radius ?? 0.01 + 0.15 * random());
  const positions = testBuffer(gpu, Float32Array.from(poses.flatMap((pose) => [...pose])));
  const bare = { ...instanceOf(gpu, shape).geometry, positions, steps };
  const isRound = kind !== 'triangles';
  const solidsAt = (time) => {
    const pose = blend(poses, time);
    return Array.from({ length: count }, (_, element) => {
      const vertices =
        kind === 'points' ? [element] : [...shape.indices.subarray(perElement * element, perElement * (element + 1))];
      return { corners: vertices.map((i) => vec3.at(pose, i)), radii: isRound && vertices.map((i) => radii[i]) };
    });
  };
  const geometry = radius ? withRadius(bare, radius) : { ...bare, radii: isRound ? testBuffer(gpu, radii) : undefined };
  return { geometry, solidsAt };
}

/** Some are as flat as paper, and every tenth is deleted. Many are faint, so that a ray meets dozens. */
async function splats(random, count) {
  const all = Array.from({ length: count }, (_, i) => ({
    center: randomVector(random, 0.5),
    turn: quat.fromAxisAngle(vec3.normalize(randomVector(random)), 6 * random()),
    size: [0.1 + 0.2 * random(), 0.1 + 0.1 * random(), i % 7 ? 0.2 : 1e-7],
    opacity: i % 10 === 9 ? 0 : i % 40 ? 0.01 + 0.1 * random() : 1,
  }));
  const floats = (of) => Float32Array.from(all.flatMap(of));
  const block = {
    count,
    positions: floats((splat) => splat.center),
    logScales: floats((splat) => splat.size.map(Math.log)),
    rotations: floats(({ turn: [x, y, z, w] }) => [w, x, y, z]),
    opacities: floats((splat) => splat.opacity),
    dc: new Float32Array(3 * count),
    sh: new Float32Array(),
  };
  const uploads = new PacedUploads(gpu);
  const stored = new GpuSplats(gpu, uploads, await packSplats({ count, shDegree: 0, blocks: [block] }));
  await uploads.finish();
  const [geometry] = splatGeometries(stored);
  const solids = all.map(({ center, turn, size, opacity }) => ({
    corners: opacity ? [center] : [],
    gaussian: { geometryFromUnit: mat4.compose(center, turn, size), opacity },
  }));
  return { geometry, solidsAt: () => solids };
}

async function randomScene(random, moves) {
  const geometries = [
    shapes(random, 'triangles', 0, 1),
    shapes(random, 'triangles', 60, moves ? 3 : 1),
    shapes(random, 'lines', 30, moves ? 2 : 1),
    shapes(random, 'points', 30, moves ? 4 : 1),
    shapes(random, 'lines', 20, 1, 0.05),
    await splats(random, 120),
  ];
  return [...geometries, ...geometries].map((shared, i) => {
    const worldFromGeometry = randomTransform(random, 2);
    const step = () =>
      mat4.multiply(
        worldFromGeometry,
        mat4.compose(randomVector(random, 0.5), quat.fromAxisAngle([0, 0, 1], random()), [1, 1, 1]),
      );
    const motion = moves && i >= 6 ? [step(), step(), step()] : undefined;
    const rays = i % 4 === 1 ? RAY.shadow : ALL_RAYS;
    return { ...shared, worldFromGeometry, motion, object: i % 5, rays, volume: i % 4 > 1, opacity: i < 6 ? 0.3 : 1 };
  });
}

// A moving scene has small pages too, so that two variants of each kernel cover everything.
describe.each([
  { name: 'a still scene', seed: 1, quality: 'high', time: 0 },
  { name: 'a moving scene over several pages', seed: 2, quality: 'fast', time: 0.6, pageBytes: 6000 },
])('every query of $name equals brute force:', async ({ seed, time, ...options }) => {
  const random = seededRandom(seed);
  const instances = await randomScene(random, time > 0);
  const bvh = new SceneBvh(gpu, options);
  await bvh.update(instances);
  afterAll(() => bvh.release());

  const posed = instances.map(({ worldFromGeometry, motion, solidsAt }) => ({
    matrix: motion ? blend(motion, time) : worldFromGeometry,
    solids: solidsAt(time),
  }));
  const elements = posed.flatMap(({ matrix, solids }, instance) =>
    solids.flatMap(({ corners }, element) =>
      corners.length > 0 ? { instance, element, corners: corners.map((c) => mat4.transformPoint(matrix, c)) } : [],
    ),
  );
  // Each ray passes near some element, and one in five starts there.
  const cases = Array.from({ length: RAYS }, (_, i) => {
    const own = elements.filter(({ instance }) => instance === 1 + (i % 5) + 6 * (i % 2));
    const { corners } = own[Math.floor(random() * own.length)];
    const target = vec3.add(vec3.scale(corners.reduce(vec3.add), 1 / corners.length), randomVector(random, 0.02));
    const direction = randomVector(random, 2);
    const ray = { origin: vec3.subtract(target, vec3.scale(direction, random() < 0.2 ? 0 : random())), direction };
    const all = posed.flatMap(({ matrix, solids }, instance) => {
      const local = transformRay(mat4.invert(matrix), ray);
      const { object, rays, volume, opacity, geometry } = instances[instance];
      const about = { instance, object, rays, volume, opacity, kind: geometry.kind };
      return solids.flatMap((solid, element) => ({ ...about, element, ...meetSolid(local, solid) }));
    });
    return { ray, met: all.filter(({ t }) => t > -1e-3).sort((a, b) => a.t - b.t) };
  });
  const rays = cases.map(({ ray }) => ray);

  /** Compares on the rays whose answer does not hang on rounding, which must be most. `deciding` lists what it hangs on. */
  function compare(sees, deciding, check) {
    const kinds = new Set();
    let compared = 0;
    cases.forEach(({ met }, i) => {
      const seen = met.filter(sees);
      const listed = deciding(seen);
      if (!listed || seen.some(({ grazes, t }) => (grazes || t < 1e-3) && t <= (listed.at(-1)?.t ?? Infinity) + 1e-3))
        return;
      check(i, listed, seen);
      compared++;
      for (const { kind } of listed) kinds.add(kind);
    });
    expect(compared).toBeGreaterThan(RAYS / 2);
    return kinds.size;
  }

  /** Of hits at nearly the same t, either will do. */
  function expectHits(hits, listed, seen) {
    expect(hits.map((hit) => hit.t)).toEqual(listed.map(({ t }) => expect.closeTo(t, 2)));
    for (const hit of hits) {
      const same = seen.find(({ instance, element }) => instance === hit.instance && element === hit.element);
      expect(Math.abs(hit.t - same.t)).toBeLessThan(same.kind === 'splats' ? 1e-3 : 5e-5);
      expect(hit.object).toBe(same.object);
      if (same.kind === 'splats') expect(hit.uv[0]).toBeCloseTo(same.alpha, 2);
    }
  }

  test.each([
    { name: 'closest', mask: ALL_RAYS, sees: () => true },
    { name: 'closest, for the camera', mask: RAY.camera, sees: (met) => met.rays & RAY.camera },
    { name: 'volume', mask: VOLUME_RAY, sees: (met) => met.volume },
  ])('$name', async ({ mask, sees }) => {
    const hits = await bvh.closestHits(rays, { time, mask });
    const check = (i, listed, seen) => expectHits(hits[i] ? [hits[i]] : [], listed, seen);
    expect(compare(sees, (seen) => seen.slice(0, 1), check)).toBe(4);
  });

  test('shadow', async () => {
    const found = await bvh.transmittances(packRays(rays), { time, mask: RAY.shadow, tMax: 0.8 });
    const light = (listed) => listed.reduce((left, { alpha, opacity }) => left * (1 - alpha * opacity), 1);
    const check = (i, listed) => expect(found[i]).toBeCloseTo(light(listed), 2);
    expect(
      compare(
        ({ t }) => t <= 0.8,
        (seen) => seen,
        check,
      ),
    ).toBe(4);
    expect(found.filter((left) => left > 0.01 && left < 0.99).length).toBeGreaterThan(RAYS / 5);
  });

  test.each([0, 1, 2, 3])('local, on object %i', async (object) => {
    const lists = await bvh.localHits(rays, object, { time });
    const check = (i, listed, seen) => expectHits(lists[i], listed, seen);
    expect(
      compare(
        (met) => met.object === object,
        (seen) => seen.slice(0, 4),
        check,
      ),
    ).toBeGreaterThan(0);
    expect(lists.some((list) => list.length > 2)).toBe(true);
  });

  test('half opaque', async () => {
    const distances = await bvh.distances(packRays(rays), { time });
    const upToHalf = (seen) => {
      let light = 1;
      for (const [i, { kind, alpha, opacity }] of seen.entries()) {
        light *= kind === 'splats' ? 1 - alpha * opacity : 0;
        if (Math.abs(light - 0.5) < 1e-3) return undefined;
        if (light < 0.5) return seen.slice(0, i + 1);
      }
      return [...seen, { t: Infinity, kind: 'splats' }];
    };
    let longest = 0;
    const check = (i, listed) => {
      expect(distances[i]).toBeCloseTo(listed.at(-1).t, 2);
      longest = Math.max(longest, listed.length);
    };
    expect(compare(() => true, upToHalf, check)).toBe(4);
    expect(longest).toBeGreaterThan(32);
  });

  test('closest point', async () => {
    const points = Float32Array.from(rays.flatMap(({ origin }) => [...origin, 0, 0, 0]));
    const { ids, places } = await bvh.closestPoints({ points, origin: [0, 0, 0] }, { time });
    rays.forEach(({ origin }, i) => {
      const named = elements.find(({ instance, element }) => instance === ids[2 * i] && element === ids[2 * i + 1]);
      const least = Math.min(...elements.map(({ corners }) => distanceTo(origin, corners)));
      expect([places[4 * i + 2], distanceTo(origin, named.corners)]).toEqual(Array(2).fill(expect.closeTo(least, 4)));
    });
    expect(new Set(rays.map((_, i) => instances[ids[2 * i]].geometry.kind)).size).toBe(4);
  });
});

test('a hair 100,000 radii long is as thick as it should be, from far away', async () => {
  const bvh = new SceneBvh(gpu);
  const hair = instanceOf(
    gpu,
    shapeOf('lines', [
      [-50, 0, 0],
      [50, 0, 0],
    ]),
  );
  await bvh.update([{ ...hair, geometry: withRadius(hair.geometry, 1e-3) }]);
  const hits = await bvh.closestHits(
    [0, 0.8e-3, 0.99e-3, 1.01e-3].map((y) => ({ origin: [17, y, 20], direction: [0, 0, -1] })),
  );
  expect(hits.map((hit) => hit && Math.round(1e4 * (20 - hit.t)))).toEqual([10, 6, 1, undefined]);
  expect(hits[0]!.uv[0]).toBeCloseTo(0.67, 4);
  bvh.release();
});
