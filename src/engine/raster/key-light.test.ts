import { expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { keyLightOf, placedKeyLight } from './key-light.ts';
import { paintPanorama } from './panorama.ts';

const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test('finds the place, the power and the size of a disc, and ignores a weaker one and one below the horizon', () => {
  const [towards, radians] = [vec3.normalize([1, 1.2, -0.5]), 0.25];
  const within = (direction, middle) => Number(vec3.dot(direction, vec3.normalize(middle)) > Math.cos(radians));
  const key = keyLightOf(
    paintPanorama(128, 64, (from) => {
      const light = 0.3 + 10 * within(from, towards) + 6 * within(from, [-1, 1, 0]) + 20 * within(from, [0, -1, 1]);
      return [light, light, light];
    }),
  );
  expect(vec3.distance(key.towards, towards)).toBeLessThan(0.01);
  expect(key.irradiance / (10 * Math.PI * Math.sin(radians) ** 2)).toBeCloseTo(1, 1);
  expect(key.spread).toBeCloseTo(Math.tan(radians), 1);
});

test.each([1, 0])('an even sky of %d has no key light', (light) => {
  expect(keyLightOf(paintPanorama(16, 8, () => [light, light, light])).irradiance).toBe(0);
});

test('a quarter turn, anticlockwise from above, takes a light from +X to -Z', () => {
  const key = placedKeyLight({ towards: [1, 0, 0], irradiance: 2, spread: 0.1 }, 90, 0.5);
  expect(key).toEqual({ towards: near([0, 0, -1], 6), irradiance: 1, spread: 0.1 });
});
