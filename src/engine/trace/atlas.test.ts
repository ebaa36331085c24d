import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { packAtlas } from './atlas.ts';

test.each([1, 2, 3, 4])('pictures and their borders lie apart, inside the layers and the budget: %i', (seed) => {
  const random = seededRandom(seed);
  const side = () => Math.ceil(2 ** (13 * random()));
  const sizes = [
    { width: 8192, height: 8192 },
    ...Array.from({ length: 30 * seed }, () => ({ width: side(), height: side() })),
  ];
  const budget = 2 ** (20 + 2 * seed);
  const { width, height, layers, places } = packAtlas(sizes, budget);
  expect(Math.max(width, height)).toBeLessThanOrEqual(8192);
  expect(width * height * layers).toBeLessThanOrEqual(budget);
  for (const [index, a] of places.entries()) {
    expect([a.width, a.height]).toEqual(
      [sizes[index].width, sizes[index].height].map((px) => Math.max(1, px >> a.level)),
    );
    expect(a.x >= 1 && a.y >= 1 && a.x + a.width < width && a.y + a.height < height && a.layer < layers).toBe(true);
    const touching = places.filter(
      (b) =>
        b.layer === a.layer &&
        b.x < a.x + a.width + 2 &&
        a.x < b.x + b.width + 2 &&
        b.y < a.y + a.height + 2 &&
        a.y < b.y + b.height + 2,
    );
    expect(touching).toEqual([a]);
  }
});

test('pictures that fit keep their size', () => {
  const { places } = packAtlas(Array.from({ length: 69 }, () => ({ width: 1024, height: 1024 })));
  expect(new Set(places.map(({ level }) => level))).toEqual(new Set([0]));
});
