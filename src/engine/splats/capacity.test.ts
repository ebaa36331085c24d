import { expect, test } from 'vitest';
import { Capacity } from './capacity.ts';
import { coveringRegions, wholeRegion } from './tiles.ts';

const PICTURE = wholeRegion({ width: 640, height: 360 });

function tilesOf(regions) {
  return regions.flatMap(({ first, size }) =>
    Array.from(
      { length: size[0] * size[1] },
      (_, i) => `${first[0] + (i % size[0])},${first[1] + Math.floor(i / size[0])}`,
    ),
  );
}

/** Draws frames in which each tile needs this many entries, until one is complete. */
function settle(capacity, entriesPerTile) {
  for (let frames = 1; ; frames++) {
    const allowance = capacity.allow(PICTURE, 1000);
    const demands = allowance.regions.map(({ size }) => ({
      visible: 1000,
      entries: entriesPerTile * size[0] * size[1],
    }));
    const censuses = allowance.regions.map(({ size }) => new Int32Array(size[0] * size[1]).fill(entriesPerTile));
    if (capacity.review(allowance, demands, allowance.takesCensus ? censuses : undefined)) return { frames, allowance };
  }
}

test('regions cover a large picture once, within 256 tiles a side', () => {
  const regions = coveringRegions(wholeRegion({ width: 16_384, height: 4100 }));
  expect(tilesOf(regions)).toHaveLength(1024 * 257);
  expect(new Set(tilesOf(regions)).size).toBe(1024 * 257);
  expect(Math.max(...regions.flatMap(({ size }) => size))).toBe(256);
});

test('grows in one step, cuts the picture at the limit, and recovers afterwards', () => {
  const capacity = new Capacity({ visible: 1e6, entries: 5e6 });
  expect(settle(capacity, 2000)).toMatchObject({ frames: 2, allowance: { regions: { length: 1 } } });
  const { frames, allowance } = settle(capacity, 30_000);
  // One frame finds the overflow, one counts the tiles, and the cut fits at once.
  expect([frames, allowance.regions.length, allowance.takesCensus]).toEqual([3, 9, false]);
  expect(allowance.entries).toBe(5e6);
  expect(tilesOf(allowance.regions).toSorted()).toEqual(tilesOf(coveringRegions(PICTURE)).toSorted());
  settle(capacity, 100);
  const recovered = settle(capacity, 100).allowance;
  expect(recovered.regions).toHaveLength(1);
  expect(recovered.entries).toBeLessThan(500_000);
});
