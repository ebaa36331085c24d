import { expect, test } from 'vitest';
import { scaleAfter } from './frame-pace.ts';

/** The scales of some frames in a row, on a GPU that takes these times at full size. */
function scalesOn(sortMs, blendMs, first = 1) {
  let scale = first;
  return Array.from({ length: 3 }, () => {
    const passes = [
      { name: 'depth sort', ms: sortMs },
      { name: 'blend', ms: blendMs * scale ** 2 },
    ];
    return (scale = scaleAfter(scale, passes, scale));
  });
}

test('a fast GPU keeps full size, and a slow one settles at once on the finest that fits', () => {
  expect(scalesOn(2, 11)).toEqual([1, 1, 1]);
  expect(scalesOn(2, 40)).toEqual([0.5, 0.5, 0.5]);
  expect(scalesOn(2, 900)).toEqual([0.35, 0.35, 0.35]);
});

test('it comes back up only with room to spare', () => {
  expect(scalesOn(2, 11, 0.7)).toEqual([0.7, 0.7, 0.7]);
  expect(scalesOn(2, 8, 0.35)).toEqual([1, 1, 1]);
});

test('a frame that is slow for its number of splats is not blurred in vain', () => {
  expect(scalesOn(40, 15)).toEqual([1, 1, 1]);
});
