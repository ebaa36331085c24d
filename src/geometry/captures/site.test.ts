import { expect, test } from 'vitest';
import { lookAt } from '../cameras/camera.ts';
import { seededRandom } from '../maths/random.ts';
import { cutCells, isInCell, planBlocks, sightOf } from './site.ts';

const downFrom = (x: number, z: number) => ({
  worldFromView: lookAt([x, 10, z], [x, 0, z], [0, 0, 1]),
  width: 100,
  height: 100,
  fx: 100,
  fy: 100,
  near: 0.1,
});

test.each([2, 3, 7, 16])('%i cells hold equally many points, and every place lies in exactly one', (count) => {
  const random = seededRandom(count);
  const points = Array.from({ length: 2000 }, () => [100 * random() ** 3, random(), 30 * random()]);
  const cells = cutCells(Float64Array.from(points.flat()), count);
  expect(cells).toHaveLength(count);
  for (const cell of cells)
    expect(Math.abs(points.filter((point) => isInCell(cell, point)).length - 2000 / count)).toBeLessThan(3);
  for (const place of [...points, [-1e9, 1e9, 0], ...cells.map(({ min }) => min)])
    expect(cells.filter((cell) => isInCell(cell, place))).toHaveLength(1);
});

test('cells still fill space when all points are at one place', () => {
  expect(cutCells(new Float64Array(30), 4).filter((cell) => isInCell(cell, [0, 0, 0]))).toHaveLength(1);
});

test('a photo trains the blocks that it sees, and a held-out one trains none', () => {
  const ground = Array.from({ length: 4000 }, (_, i) => [(i % 200) / 2 - 50, 0, Math.floor(i / 200) / 2 - 5]);
  const photos = [-30, 0, 30, 30].map((x, i) => ({ camera: downFrom(x, 0), isTested: i === 3 }));
  const blocks = planBlocks({ positions: Float64Array.from(ground.flat()), photos, count: 2 });
  expect(blocks.map((block) => block.photos)).toEqual([
    [0, 1],
    [1, 2],
  ]);
});

test('a splat beside the picture is in sight only if it reaches into it', () => {
  const isSeen = sightOf([downFrom(0, 0)]);
  const seen = [isSeen([4, 0, 0], 0), isSeen([7, 0, 0], 0), isSeen([7, 0, 0], 2), isSeen([0, 20, 0], 1)];
  expect(seen).toEqual([true, false, true, false]);
});
