import { expect, test } from 'vitest';
import { translation } from '../maths/mat4.ts';
import { seededRandom } from '../maths/random.ts';
import { PLAIN_LOOK } from './corrections.ts';
import { lookPredictor, type KnownLook } from './predict-look.ts';

/** The root mean square error of the predicted gain, over every eighth of 96 photos. */
function heldOutError(
  photoAt: (index: number, random: () => number) => { gain: number; x: number; exposure?: number },
) {
  const random = seededRandom(1);
  const photos = Array.from({ length: 96 }, (_, index): KnownLook => {
    const { gain, x, exposure } = photoAt(index, random);
    return { index, exposure, worldFromView: translation([x, 0, 0]), look: PLAIN_LOOK.map((value) => gain * value) };
  });
  const predict = lookPredictor(
    photos.filter(({ index }) => index % 8 !== 4),
    1,
  );
  const errors = photos.filter(({ index }) => index % 8 === 4).map(({ look, ...photo }) => predict(photo)[0] - look[0]);
  return Math.hypot(...errors) / Math.sqrt(errors.length);
}

test('a look follows from the Exif exposure', () => {
  const error = heldOutError((_, random) => {
    const gain = 0.7 + 0.6 * random();
    return { gain, x: random(), exposure: gain ** 2.2 / 200 };
  });
  expect(error).toBeLessThan(0.002);
});

test('without Exif it follows the photos before and after, or those taken nearby', () => {
  expect(heldOutError((index, random) => ({ gain: 1 + 0.3 * Math.sin(index / 8), x: random() }))).toBeLessThan(0.01);
  const byPlace = heldOutError((_, random) => {
    const x = random();
    return { gain: 0.7 + 0.6 * x, x };
  });
  expect(byPlace).toBeLessThan(0.01);
});

test('neighbours that tell nothing are not trusted', () => {
  // The gains themselves deviate by 0.173, and a neighbour's would be 0.21 off.
  expect(heldOutError((_, random) => ({ gain: 0.7 + 0.6 * random(), x: random() }))).toBeLessThan(0.2);
});
