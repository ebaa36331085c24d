import { describe, expect, test } from 'vitest';
import { pixelOf, type Camera } from '../../geometry/cameras/camera.ts';
import * as masks from '../../geometry/splats/mask.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { fromAxisAngle } from '../../geometry/maths/quat.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { isLogarithmic, SPLAT_PROPERTIES } from '../../geometry/splats/splat-properties.ts';
import { SH_DC } from '../../geometry/splats/splats.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { CAMERA, testFrames } from '../frame/test-frames.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';
import { measureContribution } from './contribution.ts';
import { BINS, histogramOf } from './histogram.ts';
import { prepareHits, type SplatTest, type Weights } from './hits.ts';
import { isolated, ISOLATION_LEVELS, PATIENCE, nearSelection, REACH_IN_SIZES } from './neighbours.ts';
import { readMarked } from './pages.ts';
import { sampleSplats } from './sample.ts';

const gpu = await testGpu({ portable: true });
const SCALE = 1.2;
const worldFromModel = mat4.compose([0.1, 0, 0.2], fromAxisAngle([1, 2, 3], 0.7), [SCALE, SCALE, SCALE]);

// The second set starts within a word of the masks, and the reader drops one splat of the first.
const blocks = [301, 420].map((count) => randomSplats({ count, seed: count, scales: [0.002, 0.12] }));
const DROPPED = 7;
blocks[0].positions[3 * DROPPED] = NaN;
const objects = await Promise.all(blocks.map((block) => testFrames(gpu).splatObject(block, worldFromModel)));
const cloud = { sets: objects.flatMap(({ model }) => model.splats), worldFromModel };

const splats = blocks.flatMap((block) =>
  Array.from({ length: block.count }, (_, i) => ({
    position: mat4.transformPoint(worldFromModel, vec3.at(block.positions, i)),
    sizes: vec3
      .at(block.logScales, i)
      .map((log) => SCALE * Math.exp(log))
      .toSorted((a, b) => b - a),
    opacity: block.opacities[i],
    color: vec3.at(block.dc, i).map((dc) => Math.max(0, Math.min(1, 0.5 + SH_DC * dc))),
  })),
);
type Splat = (typeof splats)[number];
const present = splats.filter((_, index) => index !== DROPPED);

/** `depth` says how far within the selection a splat lies. Those on its very edge may go either way. */
function expectMask(mask: masks.Mask, depth: (splat: Splat, index: number) => number, slack = 1e-3) {
  const depths = splats.map((splat, index) => (index === DROPPED ? -Infinity : depth(splat, index)));
  const wrong = depths.flatMap((value, index) =>
    Math.abs(value) > slack && value > 0 !== masks.has(mask, index) ? index : [],
  );
  expect(wrong).toEqual([]);
  expect(depths.filter((value) => value > slack).length).toBeGreaterThan(10);
  expect(depths.filter((value) => value < -slack).length).toBeGreaterThan(10);
}

async function hitsOf(splatTest: SplatTest, weights?: Weights) {
  const mark = await prepareHits(gpu);
  return gpu.submit('test', (recorder) =>
    readMarked(recorder, splats.length, (hits) => mark(recorder, cloud, splatTest, hits, weights)),
  );
}

const ORTHOGRAPHIC: Camera = { ...CAMERA, fx: 30, fy: 30, orthographic: { far: 3 } };

describe.each([
  ['pinhole', { ...CAMERA, near: 2 }],
  ['orthographic', ORTHOGRAPHIC],
] as const)('on the screen of a %s camera', (_name, camera: Camera) => {
  const onScreen = (depth: (x: number, y: number) => number) => (splat: Splat) => {
    const inView = mat4.transformPoint(mat4.invert(camera.worldFromView), splat.position);
    return inView[2] > camera.near && inView[2] < (camera.orthographic?.far ?? Infinity)
      ? depth(...pixelOf(camera, inView))
      : -1;
  };

  test('a rectangle', async () => {
    const mask = await hitsOf({
      kind: 'rectangle',
      camera,
      points: [
        [70, 10],
        [30, 50],
      ],
    });
    expectMask(
      mask,
      onScreen((x, y) => Math.min(x - 30, 70 - x, y - 10, 50 - y)),
    );
  });

  test('a lasso that crosses itself takes what it winds around an odd number of times', async () => {
    const points = [0, 2, 4, 1, 3].map(
      (k) => [50 + 45 * Math.sin(0.4 * Math.PI * k), 35 + 45 * Math.cos(0.4 * Math.PI * k)] as const,
    );
    const windings = (x: number, y: number) =>
      points.reduce((sum, [ax, ay], k) => {
        const [bx, by] = points[(k + 1) % points.length];
        return sum + Math.atan2((ax - x) * (by - y) - (ay - y) * (bx - x), (ax - x) * (bx - x) + (ay - y) * (by - y));
      }, 0) /
      (2 * Math.PI);
    expectMask(
      await hitsOf({ kind: 'lasso', camera, points }),
      onScreen((x, y) => (Math.round(windings(x, y)) % 2 ? 1 : -1)),
    );
  });

  test('a dab of the brush, and a stroke of many pieces', async () => {
    const dab = await hitsOf({ kind: 'brush', camera, points: [[50, 30]], radiusPx: 15 });
    expectMask(
      dab,
      onScreen((x, y) => 15 - Math.hypot(x - 50, y - 30)),
    );
    // Its one long segment lies where two pieces meet.
    const points = Array.from({ length: 130 }, (_, k) => [20 + k / 10 + (k >= 64 ? 47.1 : 0), 40] as const);
    const stroke = await hitsOf({ kind: 'brush', camera, points, radiusPx: 6 });
    expectMask(
      stroke,
      onScreen((x, y) => 6 - Math.hypot(Math.max(20 - x, 0, x - 80), y - 40)),
    );
  });
});

test('all, a box, a sphere and a colour', async () => {
  expect([...masks.indices(masks.complement(await hitsOf({ kind: 'all' })))]).toEqual([DROPPED]);
  const unitFromWorld = mat4.invert(mat4.compose([0.2, 0.1, 0], fromAxisAngle([0, 1, 1], 1), [0.9, 0.4, 0.7]));
  const inUnit = ({ position }: Splat) => mat4.transformPoint(unitFromWorld, position);
  expectMask(await hitsOf({ kind: 'box', unitFromWorld }), (splat) => 1 - Math.max(...inUnit(splat).map(Math.abs)));
  expectMask(await hitsOf({ kind: 'sphere', unitFromWorld }), (splat) => 1 - vec3.length(inUnit(splat)));
  const color = [0.9, 0.4, 0.1] as const;
  const mask = await hitsOf({ kind: 'color', color, tolerance: 0.3 });
  expectMask(mask, (splat) => 0.3 - Math.max(...splat.color.map((value, k) => Math.abs(value - color[k]))));
});

function propertiesOf({ position: [x, y, z], sizes: [size, middle, thickness], opacity, color }: Splat) {
  const [red, green, blue] = color;
  const [brightness, least] = [Math.max(...color), Math.min(...color)];
  const top = color.indexOf(brightness);
  const hue =
    (120 * top + (60 * (color[(top + 1) % 3] - color[(top + 2) % 3])) / (brightness - least || 1) + 360) % 360;
  const [volume, saturation] = [(4 / 3) * Math.PI * size * middle * thickness, 1 - least / brightness || 0];
  const rest = { distance: Math.hypot(x, y, z), elongation: size / middle };
  return { x, y, z, size, thickness, volume, opacity, red, green, blue, hue, saturation, brightness, ...rest };
}

test.each(SPLAT_PROPERTIES)('the histogram of %s, and a range of it', async (property) => {
  const even = isLogarithmic(property) ? Math.log : Number;
  const valueOf = (splat: Splat) => even(propertiesOf(splat)[property]);
  const selection = masks.range(splats.length, 250, 400);
  const { edges, counts, selected } = await histogramOf(gpu, [{ ...cloud, selection }], property);
  const values = present.map(valueOf);
  const slack = 2e-3 * (Math.max(...values) - Math.min(...values));
  expect(Math.abs(even(edges[0]) - Math.min(...values))).toBeLessThan(slack);
  expect(Math.abs(even(edges[BINS]) - Math.max(...values))).toBeLessThan(slack);
  for (const [bins, among] of [
    [counts, values],
    [selected, splats.slice(250, 400).map(valueOf)],
  ]) {
    let sum = 0;
    bins.forEach((count, bin) => {
      sum += count;
      expect(sum).toBeGreaterThanOrEqual(among.filter((value) => value < even(edges[bin + 1]) - slack).length);
      expect(sum).toBeLessThanOrEqual(among.filter((value) => value < even(edges[bin + 1]) + slack).length);
    });
  }
  const [min, max] = [edges[40], edges[90]];
  const depth = (splat: Splat) => Math.min(valueOf(splat) - even(min), even(max) - valueOf(splat));
  expectMask(await hitsOf({ kind: 'range', property, min, max }), depth, slack);
});

test('growing and isolation agree with measuring every pair', async () => {
  const distancesFrom = ({ position }: Splat, others: Splat[]) =>
    others.map((other) => vec3.distance(position, other.position)).toSorted((a, b) => a - b);
  const [near] = await nearSelection(gpu, [{ ...cloud, selection: masks.range(splats.length, 290, 320) }], 0.3);
  expectMask(near, (splat) => 0.3 - distancesFrom(splat, splats.slice(290, 320))[0], 1e-5);

  // As two objects, which must find each other's splats.
  const apart = cloud.sets.map((set) => ({ sets: [set], worldFromModel }));
  const [first, second] = await isolated(gpu, apart, { radius: 0.07, neighbours: 3 });
  const lonely = masks.union(masks.shifted(first, 0, splats.length), masks.shifted(second, first.count, splats.length));
  const depth = (splat: Splat) => {
    const level = Math.log2((REACH_IN_SIZES * splat.sizes[0]) / 0.07);
    if (Math.abs(level - Math.round(level)) < 1e-3) return 0;
    return distancesFrom(splat, present)[3] - 0.07 * 2 ** Math.min(ISOLATION_LEVELS - 1, Math.max(0, Math.ceil(level)));
  };
  expectMask(lonely, depth, 1e-5);
});

test.each([1, 2 ** 23])(
  'splats beside a dense clump count their neighbours exactly, with %i links at a time',
  async (mostLinks) => {
    // The radius is 1, so the cells are 2 wide. In each row a splat lies in the clump's cell, and its partner in the next.
    const clump = randomSplats({ count: 2 * PATIENCE, seed: 9, scales: [0.01, 0.02] });
    clump.positions.set(clump.positions.map((value) => 0.1 + 0.05 * value));
    const others = randomSplats({ count: 4, seed: 10, scales: [0.01, 0.02] });
    others.positions.set([1.9, 0.1, 0.1, 2.5, 0.1, 0.1, 0.1, 1.9, 0.1, 0.1, 3.1, 0.1]);
    const objects = await Promise.all([clump, others].map((block) => testFrames(gpu).splatObject(block)));
    const clouds = objects.map(({ model }) => ({ sets: model.splats, worldFromModel: mat4.IDENTITY }));
    const found = await isolated(gpu, clouds, { radius: 1, neighbours: 1, mostLinks });
    expect(found.map((mask) => [...masks.indices(mask)])).toEqual([[], [2, 3]]);
  },
);

test('samples', async () => {
  const indices = Uint32Array.of(0, 300, 301, 720);
  const close = (values: readonly number[], digits: number) => values.map((value) => expect.closeTo(value, digits));
  expect(await sampleSplats(gpu, cloud, indices)).toEqual(
    [...indices].map((index) => ({ position: close(splats[index].position, 5), color: close(splats[index].color, 2) })),
  );
});

test('contribution is the sum and the peak of the weights that the twin blends with, and tells the surface', async () => {
  const cameras = [CAMERA, { ...CAMERA, worldFromView: mat4.translation([0, 0, -1.5]), width: 40, height: 33 }];
  const twin = splats.map(() => ({ sum: 0, peak: 0, views: new Set<Camera>() }));
  for (const camera of cameras) {
    const onBlend = (object: number, index: number, weight: number) => {
      const figures = twin[object * blocks[0].count + index];
      Object.assign(figures, { sum: figures.sum + weight, peak: Math.max(figures.peak, weight) });
      figures.views.add(camera);
    };
    drawOnCpu({ objects, camera, onBlend });
  }
  const measured = await measureContribution(
    gpu,
    cloud.sets.map((set) => ({ splats: set, worldFromModel })),
    cameras,
  );
  const [sums, peaks, views] = await Promise.all(
    [measured.sum, measured.peak, measured.views].map((buffer) => gpu.read(buffer)),
  );
  twin.forEach(({ sum, peak }, index) => {
    expect(Math.abs(new Float32Array(sums)[index] - sum)).toBeLessThan(0.01 + 0.01 * sum);
    expect(Math.abs(new Float32Array(peaks)[index] - peak)).toBeLessThan(0.005);
  });
  expect(twin.filter((figures, index) => figures.views.size !== new Uint32Array(views)[index]).length).toBeLessThan(3);

  const weights = { peaks: measured.peak, firstSlot: 0 };
  expectMask(await hitsOf({ kind: 'all' }, weights), ({ opacity }, index) => twin[index].peak - 0.1 * opacity, 0.005);
  const faint = await hitsOf({ kind: 'faint', below: 0.2 }, weights);
  expectMask(faint, ({ opacity }, index) => Math.min(0.2 - twin[index].peak, twin[index].peak - 0.25 * opacity), 0.005);
  measured.release();
});
