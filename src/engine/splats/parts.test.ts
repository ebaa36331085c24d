import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { copyRect, cutRanges, cutRectangles, maskOf, pixelRectOf, regionsOfRange, withHalo } from './parts.ts';
import { tileCountOf, tileGrid } from './tiles.ts';

const sum = (values) => values.reduce((a, b) => a + b, 0);

function expectExactCover(regions, picture) {
  const mask = maskOf(regions, picture);
  expect([sum(mask), sum(regions.map(tileCountOf))]).toEqual([mask.length, mask.length]);
}

test('ranges and rectangles cover each tile once, whatever the costs', () => {
  const random = seededRandom(1);
  const upTo = (most) => 1 + Math.floor(most * random());
  for (let trial = 0; trial < 200; trial++) {
    const picture = { width: upTo(200), height: upTo(200) };
    const { columns, rows } = tileGrid(picture);
    const costs = Array.from({ length: columns * rows }, () => Math.floor(1e6 * random() ** 40));
    const count = upTo(12);
    const ranges = cutRanges(costs, count);
    expect(ranges).toHaveLength(count);
    expect(ranges.filter(({ first, end }) => end > first)).toHaveLength(Math.min(count, costs.length));
    expectExactCover(
      ranges.flatMap((range) => regionsOfRange(range, columns)),
      picture,
    );
    expectExactCover(cutRectangles(costs, { first: [0, 0], size: [columns, rows] }, count), picture);
  }
});

test.each([3, 8])('%i parts cost alike when one corner is far dearer', (count) => {
  const picture = { width: 3840, height: 2160 };
  const costs = Array.from({ length: 240 * 135 }, (_, tile) => (tile % 240 > 100 && tile > 240 * 60 ? 50 : 1));
  const offShare = (regions) => {
    const mask = maskOf(regions, picture);
    return Math.abs((count * sum(costs.filter((_, tile) => mask[tile]))) / sum(costs) - 1);
  };
  for (const range of cutRanges(costs, count)) expect(offShare(regionsOfRange(range, 240))).toBeLessThan(0.001);
  const rectangles = cutRectangles(costs, { first: [0, 0], size: [240, 135] }, count);
  expect(rectangles).toHaveLength(count);
  for (const region of rectangles) expect(offShare([region])).toBeLessThan(0.04);
});

test('a windowed sum, taken part by part with a halo and scattered back, equals that of the whole', () => {
  const rect = { x: 0, y: 0, width: 90, height: 53 };
  const random = seededRandom(2);
  const whole = { rect, values: Int32Array.from({ length: 90 * 53 }, () => 100 * random()) };
  const blank = (rect) => ({ rect, values: new Int32Array(rect.width * rect.height) });
  const windowed = ({ rect, values }) => {
    const at = (x, y) => (x >= 0 && x < rect.width && values[y * rect.width + x]) || 0;
    const around = (x, y) => at(x - 17, y - 17) + at(x + 17, y + 17);
    return { rect, values: values.map((_, i) => around(i % rect.width, Math.floor(i / rect.width))) };
  };
  const inParts = (haloPx) => {
    const merged = blank(rect);
    for (const region of cutRectangles(Array(24).fill(1), { first: [0, 0], size: [6, 4] }, 5)) {
      const gathered = blank(pixelRectOf(withHalo(region, haloPx, rect), rect));
      copyRect(whole, gathered, gathered.rect);
      copyRect(windowed(gathered), merged, pixelRectOf(region, rect));
    }
    return merged;
  };
  expect(inParts(17)).toEqual(windowed(whole));
  expect(inParts(16)).not.toEqual(windowed(whole));
});
