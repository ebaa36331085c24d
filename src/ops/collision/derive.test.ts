import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { EMPTY_MODEL, framingBounds, type Model } from '../../geometry/models/model.ts';
import type { SplatBlock, SplatStream } from '../../geometry/splats/splats.ts';
import { packCollision, unpackCollision, type CollisionSurface } from '../../geometry/walking/collision-surface.ts';
import { entrance, routeTo } from '../../geometry/walking/route.ts';
import { walkBy, walkStraight } from '../../geometry/walking/walk.ts';
import { openStreams } from '../open.ts';
import { assetOf, CORPUS, corpusFiles, fileOf, open, trianglesOf } from '../test-files.ts';
import { deriveCollisionSurface, type SolidObject, type WalkSetting } from './derive.ts';

/** A corner, and the two sides from it. */
type Sheet = readonly [Vec3, Vec3, Vec3];

/** A floor of 20 by 20, a thin wall across it at x = 0 with a door from z = 6 to 7.5, and a ramp up to a ledge that ends in a drop. */
const HOUSE: readonly Sheet[] = [
  [
    [-10, 0, -10],
    [20, 0, 0],
    [0, 0, 20],
  ],
  [
    [0, 0, -10],
    [0, 3, 0],
    [0, 0, 16],
  ],
  [
    [0, 0, 7.5],
    [0, 3, 0],
    [0, 0, 2.5],
  ],
  [
    [-9, 0, -2],
    [3, 0, 0],
    [0, 2, -4],
  ],
  [
    [-9, 2, -6],
    [3, 0, 0],
    [0, 0, -2],
  ],
];
const SETTING: WalkSetting = {
  box: { min: [-10, 0, -10], max: [10, 3, 10] },
  start: { position: [-3, 1.6, 0], target: [0, 1.6, 0] },
  eyeHeight: 1.6,
};

async function asMesh(sheets: readonly Sheet[]): Promise<SolidObject> {
  const corners = sheets.flatMap(([a, u, v]) => [a, vec3.add(a, u), vec3.add(vec3.add(a, u), v), vec3.add(a, v)]);
  const lines = [
    ...corners.map((corner) => `v ${corner.join(' ')}`),
    ...sheets.map((_, at) => `f ${[1, 2, 3, 4].map((corner) => 4 * at + corner).join(' ')}`),
  ];
  return { model: await open(fileOf('house.obj', lines.join('\n'))), streams: [], worldFromModel: mat4.IDENTITY };
}

/** Flat splats that are strewn over the sheets, and a faint haze through all the air. */
function asSplats(sheets: readonly Sheet[]): SolidObject {
  const random = seededRandom(1);
  const splats = sheets.flatMap(([corner, u, v]) => {
    const normal = vec3.cross(u, v);
    const [x, y, z, w] = quat.between([0, 0, 1], vec3.normalize(normal));
    return Array.from({ length: 60 * vec3.length(normal) }, () => ({
      position: vec3.add(corner, vec3.add(vec3.scale(u, random()), vec3.scale(v, random()))),
      scales: [0.1, 0.08, 0.005],
      rotation: [w, x, y, z],
      opacity: 0.8,
    }));
  });
  for (let count = 0; count < 2000; count++) {
    const position: Vec3 = [20 * random() - 10, 3 * random(), 20 * random() - 10];
    splats.push({ position, scales: [0.2, 0.2, 0.2], rotation: [1, 0, 0, 0], opacity: 0.05 });
  }
  const block = {
    count: splats.length,
    positions: Float32Array.from(splats.flatMap(({ position }) => position)),
    logScales: Float32Array.from(splats.flatMap(({ scales }) => scales.map(Math.log))),
    rotations: Float32Array.from(splats.flatMap(({ rotation }) => rotation)),
    opacities: Float32Array.from(splats, ({ opacity }) => opacity),
    dc: new Float32Array(3 * splats.length),
  };
  return {
    model: EMPTY_MODEL,
    streams: [{ count: block.count, shDegree: 0, blocks: [block] }],
    worldFromModel: mat4.IDENTITY,
  };
}

/** As the viewer gets it. */
async function surfaceOf(objects: readonly SolidObject[], setting: WalkSetting): Promise<CollisionSurface> {
  return unpackCollision(await packCollision((await deriveCollisionSurface(objects, setting))!).arrayBuffer());
}

function follow(surface: CollisionSurface, from: Vec3, goal: Vec3): Vec3[] {
  const places = [from];
  for (const corner of routeTo(surface, from, goal)) places.push(walkStraight(surface, places.at(-1)!, corner)!);
  return places;
}

/** Charges ahead in one random direction after another, and gives the place after each stride. */
function wander(surface: CollisionSurface, from: Vec3, turns: number): Vec3[] {
  const [random, places] = [seededRandom(2), [from]];
  for (let turn = 0; turn < turns; turn++) {
    const angle = 2 * Math.PI * random();
    for (let stride = 0; stride < 40; stride++)
      places.push(walkBy(surface, places.at(-1)!, [0.25 * Math.cos(angle), 0, 0.25 * Math.sin(angle)]));
  }
  return places;
}

describe.each([
  ['triangles', asMesh],
  ['splats', asSplats],
])('in a house of %s', (_, build) => {
  let made: Promise<CollisionSurface> | undefined;
  const house = () => (made ??= Promise.resolve(build(HOUSE)).then((object) => surfaceOf([object], SETTING)));

  test('a walker stops at a wall however long the stride, slides along it, and never leaves the floor', async () => {
    const surface = await house();
    const from = entrance(surface, SETTING.start.position, SETTING.start.target)!;
    expect(vec3.distance(from, [-3, 0, 0])).toBeLessThan(0.5);
    expect(Math.abs(from[1])).toBeLessThan(0.15);
    const [atWall, slid, atEdge] = (
      [
        [50, 0, 0],
        [4, 0, -4],
        [-50, 0, 0],
      ] as const
    ).map((by) => walkBy(surface, from, by));
    expect(atWall[0]).toBeGreaterThan(-0.8);
    expect(Math.max(atWall[0], slid[0])).toBeLessThan(-0.2);
    expect(slid[2]).toBeLessThan(-3.3);
    expect(Math.abs(atEdge[0] + 10)).toBeLessThan(0.4);
    expect(Math.abs(atEdge[1])).toBeLessThan(0.15);
  });

  test('a route goes through the door, and up the ramp to a ledge that cannot be walked off', async () => {
    const surface = await house();
    const through = follow(surface, [-3, 0, 0], [3, 0, 0]);
    expect(vec3.distance(through.at(-1)!, [3, 0, 0])).toBeLessThan(0.4);
    expect(Math.max(...through.map(([, , z]) => z))).toBeGreaterThan(6);
    const ledge = follow(surface, [-3, 0, 0], [-7.5, 2, -7]).at(-1)!;
    expect(vec3.distance(ledge, [-7.5, 2, -7])).toBeLessThan(0.4);
    expect(walkBy(surface, ledge, [0, 0, -5])[1]).toBeGreaterThan(1.8);
  });

  test('what a section plane cuts away is not in the way', async () => {
    const sections = [{ point: [0, 0.3, 0], normal: [0, 1, 0], capped: false }] as const;
    const surface = await surfaceOf([await build(HOUSE)], { ...SETTING, sections });
    expect(walkBy(surface, [-3, 0, 0], [6, 0, 0])[0]).toBeGreaterThan(2.5);
  });
});

test('the eye height is that of a start view on foot, and a small part has nowhere to walk', async () => {
  const house = [await asMesh(HOUSE)];
  const start = { ...SETTING.start, position: [-3, 1.2, 0] } as const;
  expect((await surfaceOf(house, { box: SETTING.box, start })).eyeHeight).toBeCloseTo(1.2, 1);
  expect(await deriveCollisionSurface(house, { ...SETTING, eyeHeight: 1600 })).toBeUndefined();
  expect(await deriveCollisionSurface(house, { ...SETTING, eyeHeight: 15 })).toBeUndefined();
});

test('from the air, a house is taken to be in metres, and a model on a small base is no place to walk', async () => {
  const start = { position: [30, 30, 30], target: [0, 0, 0] } as const;
  expect((await surfaceOf([await asMesh(HOUSE)], { box: SETTING.box, start })).eyeHeight).toBe(1.6);
  const base: Sheet = [
    [-2.5, 0, -2.5],
    [5, 0, 0],
    [0, 0, 5],
  ];
  expect(await deriveCollisionSurface([await asMesh([base])], { box: SETTING.box, start })).toBeUndefined();
});

test('a damaged surface is refused', async () => {
  const bytes = await packCollision(await surfaceOf([await asMesh(HOUSE)], SETTING)).arrayBuffer();
  for (const length of [0, 63, 64, bytes.byteLength - 2])
    expect(() => unpackCollision(bytes.slice(0, length))).toThrow(/damaged/);
  new Float64Array(bytes, 0, 8)[5] = 1e9;
  expect(() => unpackCollision(bytes)).toThrow(/damaged/);
});

/** Whether a segment meets a triangle, by signed volumes. */
function crosses(from: Vec3, to: Vec3, [a, b, c]: readonly Vec3[]): boolean {
  const side = (p: Vec3, q: Vec3, r: Vec3, s: Vec3) =>
    vec3.dot(vec3.cross(vec3.subtract(q, p), vec3.subtract(r, p)), vec3.subtract(s, p)) > 0;
  return (
    side(a, b, c, from) !== side(a, b, c, to) &&
    side(from, to, a, b) === side(from, to, b, c) &&
    side(from, to, b, c) === side(from, to, c, a)
  );
}

/** Finds the things that reach into the square metre at a point. */
function byMetre<Thing>(things: Iterable<Thing>, boxOf: (thing: Thing) => bounds.Bounds): (point: Vec3) => Thing[] {
  const found = new Map<number, Thing[]>();
  for (const thing of things) {
    const { min, max } = boxOf(thing);
    for (let x = Math.floor(min[0] - 0.5); x <= max[0] + 0.5; x++) {
      for (let z = Math.floor(min[2] - 0.5); z <= max[2] + 0.5; z++)
        (found.get(1000 * x + z) ?? found.set(1000 * x + z, []).get(1000 * x + z)!).push(thing);
    }
  }
  return ([x, , z]) => found.get(1000 * Math.floor(x) + Math.floor(z)) ?? [];
}

/** How much the splats hide whose densest point on a line lies between two points of it, as a renderer would blend them. */
function opacityAlong(blocks: readonly SplatBlock[], from: Vec3, to: Vec3): number {
  const [[fromX, fromY], reach] = [from, vec3.distance(from, to) + 1];
  let clear = 1;
  for (const { count, positions, logScales, rotations, opacities } of blocks) {
    for (let splat = 0; splat < count; splat++) {
      if (Math.abs(positions[3 * splat] - fromX) > reach || Math.abs(positions[3 * splat + 1] - fromY) > reach)
        continue;
      const [center, scales] = [vec3.at(positions, splat), vec3.at(logScales, splat).map(Math.exp)];
      if (vec3.distance(center, from) > vec3.distance(from, to) + 3 * Math.max(...scales)) continue;
      const [w, x, y, z] = rotations.subarray(4 * splat);
      const norm = Math.hypot(w, x, y, z);
      const inSplat = (offset: Vec3) =>
        vec3.at(
          quat.rotate([-x / norm, -y / norm, -z / norm, w / norm], offset).map((part, axis) => part / scales[axis]),
          0,
        );
      const [origin, along] = [inSplat(vec3.subtract(from, center)), inSplat(vec3.subtract(to, from))];
      const share = -vec3.dot(origin, along) / vec3.dot(along, along);
      if (share >= 0 && share <= 1)
        clear *= 1 - opacities[splat] * Math.exp(-0.5 * vec3.length(vec3.add(origin, vec3.scale(along, share))) ** 2);
    }
  }
  return 1 - clear;
}

const raised = (place: Vec3, by: number): Vec3 => vec3.add(place, [0, by, 0]);
const extent = (places: readonly Vec3[]) => bounds.size(bounds.ofPositions(places.flat()));

describe.skipIf(!CORPUS)('on real data', () => {
  test('a walk through Sponza stays on its floor and passes through no triangle', async () => {
    const model: Model = await open(...(await corpusFiles('data/mesh/architecture/sponza_cd.glb')));
    const start = { position: [30, 30, 30], target: [0, 5, 0] } as const;
    const surface = await surfaceOf([{ model, streams: [], worldFromModel: mat4.IDENTITY }], {
      box: framingBounds(model),
      start,
    });
    const places = wander(surface, entrance(surface, start.position, start.target)!, 30);
    const near = byMetre(
      trianglesOf(model).filter((corners) => corners.some(([, y]) => y < 3)),
      (corners) => bounds.ofPositions(corners.flat()),
    );
    const meets = (from: Vec3, to: Vec3) => near(from).some((corners) => crosses(from, to, corners));
    expect(extent(places)[0]).toBeGreaterThan(15);
    expect(places.filter((place) => !meets(raised(place, 0.5), raised(place, -0.5)))).toEqual([]);
    const passes = (place: Vec3, at: number) =>
      [0.8, surface.eyeHeight].some((up) => meets(raised(places[at], up), raised(place, up)));
    expect(places.slice(1).filter(passes)).toEqual([]);
  });

  test.runIf(import.meta.env.RUNS_ALL)(
    'a walk through the garden has splats under its feet, and passes through none',
    async () => {
      const files = await corpusFiles('data/splats/garden');
      const streams: SplatStream[] = [];
      for (const meta of files.filter(({ path }) => path.endsWith('.json'))) {
        const beside = files.filter(
          ({ path }) => path !== meta.path && path.startsWith(meta.path.replace('meta.json', '')),
        );
        for (const stream of (await openStreams(assetOf(meta, ...beside))).streams) {
          const blocks = [];
          for await (const block of stream.blocks) blocks.push(structuredClone(block));
          streams.push({ ...stream, blocks });
        }
      }
      const worldFromModel = mat4.fromColumns([1, 0, 0], [0, 0, -1], [0, 1, 0], [0, 0, 0]);
      const start = { position: [7, 1, 48.8], target: [6, 1, 43] } as const;
      const box = { min: [-25, -3, -15], max: [35, 25, 90] } as const;
      const surface = await surfaceOf([{ model: EMPTY_MODEL, streams, worldFromModel }], { box, start });
      const blocks = streams.flatMap((stream) => stream.blocks as SplatBlock[]);
      const inFile = ([x, y, z]: Vec3): Vec3 => [x, -z, y];
      const between = (from: Vec3, to: Vec3) => opacityAlong(blocks, inFile(from), inFile(to));

      const places = wander(surface, entrance(surface, start.position, start.target)!, 100);
      expect(extent(places)[2]).toBeGreaterThan(25);
      for (let at = 100; at < places.length; at += 200) {
        const feet = (
          [
            [0, 0, 0],
            [0.25, 0, 0],
            [-0.25, 0, 0],
            [0, 0, 0.25],
            [0, 0, -0.25],
          ] as const
        ).map((offset) => vec3.add(places[at], offset));
        expect(
          feet.some((foot) => between(raised(foot, -0.8), raised(foot, 0.4)) > 0.3),
          `ground at ${places[at].join()}`,
        ).toBe(true);
        expect(between(raised(places[at], 1.2), raised(places[at + 4], 1.2))).toBeLessThan(0.3);
      }

      // The monument's wall stands between these two.
      const before = entrance(surface, [5.5, 1, 42.5], start.target)!;
      const [behind, stopped] = [vec3.add(before, [-6, 0, 0]), walkBy(surface, before, [-6, 0, 0])];
      expect(between(raised(before, 1.2), raised(behind, 1.2))).toBeGreaterThan(0.8);
      expect(between(raised(before, 1.2), raised(stopped, 1.2))).toBeLessThan(0.3);
    },
  );
});
