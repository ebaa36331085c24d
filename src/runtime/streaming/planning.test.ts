import { expect, onTestFinished, test, vi } from 'vitest';
import { splatLevelsOf } from '../../formats/sog/chunks.ts';
import { readLevelTree } from '../../formats/sog/levels.ts';
import { lookAt } from '../../geometry/cameras/camera.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { nearestPointFinder } from '../../geometry/points/nearest-point.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { IDENTITY_TRANSFORM } from '../../scene/document.ts';
import { Budgeter } from './budget.ts';
import { affordable, drawable, planFor } from './demand.ts';
import { FADE_MS, fadeTowards } from './fades.ts';
import { StreamedAsset } from './streamed-asset.ts';
import { StreamedNode } from './streamed-node.ts';

const LEVELS = [0, 1, 2, 3, 4, 5, 6];
const CAMERA = {
  worldFromView: lookAt([0, 1, -1], [0, 1, 1], [0, 1, 0]),
  width: 800,
  height: 600,
  fx: 700,
  fy: 700,
  near: 0.1,
};
const AMPLE = { splats: 1e9, bytes: 1e12, utmostBytes: 1e12 };

const levelsOf = async (json, environmentCount = 0) =>
  splatLevelsOf(await readLevelTree(new Blob([JSON.stringify(json)])), {
    pathOf: (name) => name,
    shDegree: 0,
    environmentCount,
  });

/** A road of 40 chunks ahead of the camera and one behind it. Each level of each has a file. */
async function road() {
  const places = [-3, ...Array.from({ length: 40 }, (_, at) => at)];
  const children = places.map((z, chunk) => ({
    bound: { min: [-2, 0, 4 * z], max: [2, 2, 4 * z + 4] },
    errors: LEVELS.map((level) => level && 0.005 * Math.SQRT2 ** level),
    lods: Object.fromEntries(
      LEVELS.map((level) => [level, { file: 7 * chunk + level, offset: 0, count: 6400 >> level }]),
    ),
  }));
  const filenames = places.flatMap((z) => LEVELS.map((level) => `${level}_${z}`));
  const stream = new StreamedNode(new StreamedAsset('a', await levelsOf({ filenames, tree: { children } }), {}));
  return { stream, sight: () => stream.sight(IDENTITY_TRANSFORM, CAMERA, true) };
}

/** Loads the first file of the queue until there is none. */
function settle({ stream, sight }, budget) {
  const order = [];
  for (;;) {
    const sightings = affordable(sight(), budget);
    const present = drawable(sightings, budget.splats);
    const plan = planFor(sightings, present, stream.asset.baseFiles, budget);
    if (plan.queue.length === 0) return { order, plan, levels: [...present.levels] };
    plan.queue[0].unpacked = {};
    order.push(plan.queue[0].path);
  }
}

test('holes are filled first, near chunks are refined before far ones, and each ends within half a pixel', async () => {
  const { order, levels } = settle(await road(), AMPLE);
  expect(order.slice(0, 40)).toEqual(Array.from({ length: 40 }, (_, z) => `6_${z}`));
  expect(order.filter((path) => path.endsWith('_0'))).toEqual(['6_0', '3_0', '0_0']);
  expect(order.filter((path) => path.endsWith('_-3'))).toEqual(['6_-3']);
  const enough = (z) =>
    LEVELS.findLast((level) => level === 0 || (700 * 0.005 * Math.SQRT2 ** level) / (4 * z + 1) <= 0.5);
  expect(levels).toEqual(levels.map((_, z) => enough(z)));
});

test('the budgets of splats and of memory are kept, and nearly used up', async () => {
  const { levels } = settle(await road(), { ...AMPLE, splats: 15_000 });
  const splats = levels.reduce((sum, level) => sum + (6400 >> level), 0);
  expect([splats <= 15_000, splats > 11_000, levels[0]]).toEqual([true, true, 0]);
  const { plan } = settle(await road(), { ...AMPLE, bytes: 600_000 });
  const bytes = [...plan.wanted].reduce((sum, file) => sum + file.bytes, 0);
  expect([bytes <= 600_000, bytes > 450_000]).toEqual([true, true]);
  // The coarsest level of a chunk takes 18,600 bytes with its frame.
  expect(settle(await road(), { splats: 1, bytes: 1, utmostBytes: 190_000 }).levels).toEqual(Array(9).fill(6));
});

test('a change of level fades within the budget, with one level of each chunk always at full strength', async () => {
  const { stream, sight } = await road();
  for (const file of stream.asset.files) file.unpacked = {};
  const frameAt = (nowMs, level) =>
    fadeTowards(sight(), new Int8Array(40).fill(level), { nowMs, fadeMs: FADE_MS, mostSplats: 70_000 });
  frameAt(0, 3);
  const weights = new Set();
  let frame;
  for (let nowMs = 16; frame?.isFading !== false; nowMs += 16) {
    frame = frameAt(nowMs, 2);
    expect(frame.pieces.reduce((sum, { count }) => sum + count, 0)).toBeLessThanOrEqual(70_000);
    expect(new Set(frame.pieces.filter(({ weight }) => weight === 1).map(({ chunk }) => chunk)).size).toBe(40);
    for (const { chunk, weight } of frame.pieces) if (chunk === 1) weights.add(weight.toFixed(2));
  }
  expect([frame.pieces.map(({ count }) => count), weights.size > 5]).toEqual([Array(40).fill(1600), true]);
});

test("the budget follows the device's memory, and the speed of its GPU both down and up", () => {
  onTestFinished(() => void vi.unstubAllGlobals());
  const budgeterOn = (deviceMemory, isPhone) => {
    vi.stubGlobal('navigator', { deviceMemory });
    vi.stubGlobal('matchMedia', () => ({ matches: isPhone }));
    return new Budgeter({ adapter: { software: false } });
  };
  const splatsOn = (budgeter, freeBytes = 16e9) => Math.round(budgeter.budgetFor(freeBytes).splats);
  const desktop = budgeterOn(8, false);
  expect([
    splatsOn(desktop),
    splatsOn(desktop, 0.6e9),
    splatsOn(budgeterOn(4, false)),
    splatsOn(budgeterOn(8, true)),
  ]).toEqual([4_950_000, 1_870_000, 2_475_000, 1_650_000]);
  const msAfterFlying = (splatsPerMs) => {
    for (let frame = 0; frame < 300; frame++)
      desktop.noteFrame(splatsOn(desktop), [{ name: 'project', ms: splatsOn(desktop) / splatsPerMs }]);
    return splatsOn(desktop) / splatsPerMs;
  };
  for (const splatsPerMs of [200_000, 500_000])
    expect(Math.abs(Math.log(msAfterFlying(splatsPerMs) / 6))).toBeLessThan(Math.log(1.3));
  msAfterFlying(1000);
  expect(splatsOn(desktop)).toBe(600_000);
});

test('masks number the finest files in the order of the list, and then the surroundings', async () => {
  const bound = { min: [0, 0, 0], max: [1, 1, 1] };
  const children = [
    { bound, lods: { 0: { file: 2, offset: 0, count: 30 }, 2: { file: 1, offset: 0, count: 3 } } },
    { bound, lods: { 0: { file: 0, offset: 5, count: 20 }, 1: { file: 3, offset: 0, count: 0 } } },
    { bound, lods: { 0: { file: 0, offset: 0, count: 5 } } },
  ];
  const { files, chunks, count } = await levelsOf(
    { filenames: ['a', 'b', 'c', 'd'], environment: 'sky', tree: { children } },
    7,
  );
  expect([count, files.map(({ firstBit }) => firstBit)]).toEqual([62, [0, undefined, 25, undefined, 55]]);
  expect(chunks.map(({ levels }) => levels.map((level) => level.count))).toEqual([[30, 3], [20, 0], [5, 0], [7]]);
  const slice = masks.slice(masks.of(100, [3, 25, 31, 32, 64, 70, 99]), 25, 45);
  expect([...masks.indices(slice)]).toEqual([0, 6, 7, 39]);
});

test('the nearest point is the one that a plain search finds, among many equal coordinates too', () => {
  const random = seededRandom(2);
  const [points, queries] = [500, 100].map((count) =>
    Float32Array.from({ length: 3 * count }, (_, at) => (at % 3 ? random() : Math.round(3 * random()))),
  );
  const nearest = nearestPointFinder(points);
  for (let query = 0; query < 100; query++) {
    const distances = Array.from({ length: 500 }, (_, point) =>
      Math.hypot(...[0, 1, 2].map((axis) => points[3 * point + axis] - queries[3 * query + axis])),
    );
    expect(nearest(queries, query)).toBe(distances.indexOf(Math.min(...distances)));
  }
});
