import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { PairChooser, rankByWords } from './choose-pairs.ts';

const list = (length, make) => Array.from({ length }, (_, i) => make(i));
/** Photos round a ring, listed in a scrambled order. */
const placeOf = (photo, count) => (37 * photo) % count;
const stepsApart = ([a, b], count) => {
  const apart = Math.abs(placeOf(a, count) - placeOf(b, count));
  return Math.min(apart, count - apart);
};
const neighbours = (pairs, count) => pairs.filter((pair) => stepsApart(pair, count) === 1).length;

test('a few photos are all paired, once', () => {
  const chooser = new PairChooser(
    list(10, () => ({})),
    [],
  );
  expect(new Set(chooser.first().map(String)).size).toBe(45);
  expect(chooser.more([])).toEqual([]);
});

test.each([100, 1000])(
  '%i scrambled photos find their neighbours by looks, with a fixed number of pairs each',
  (count) => {
    const random = seededRandom(count);
    const words = list(count, (photo) =>
      Uint32Array.from({ length: 300 }, (_, i) =>
        i < 100 ? (20 * placeOf(photo, count) + i) % (20 * count) : 20 * count * random(),
      ),
    );
    const chooser = new PairChooser(
      list(count, () => ({})),
      rankByWords(words),
    );
    const first = chooser.first();
    const verified = first
      .filter((pair) => stepsApart(pair, count) < 5)
      .map((pair) => ({ pair, matches: new Uint32Array(50) }));
    const all = [...first, ...chooser.more(verified)];
    expect(neighbours(first, count)).toBe(count);
    expect(new Set(all.map(String)).size).toBe(all.length);
    expect(all.length).toBeLessThanOrEqual(14 * count);
  },
);

test('GPS pairs photos that are near each other', () => {
  const photos = list(200, (photo) => {
    const angle = (2 * Math.PI * placeOf(photo, 200)) / 200;
    return { gps: { latitude: Math.sin(angle) / 1000, longitude: Math.cos(angle) / 1000 } };
  });
  expect(neighbours(new PairChooser(photos, []).first(), 200)).toBe(200);
});
