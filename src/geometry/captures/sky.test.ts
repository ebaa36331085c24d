import { expect, test } from 'vitest';
import { lookAt } from '../cameras/camera.ts';
import * as vec3 from '../maths/vec3.ts';
import { domeAround, skyPoints, type Glimpse } from './sky.ts';

function glimpse(x: number, color: number[], hasAlpha = false): Glimpse {
  const worldFromView = lookAt([x, 0, 0], [2 * x, 0, 0], [0, 1, 0]);
  const camera = { worldFromView, width: 10, height: 10, fx: 8, fy: 8, near: 0.1 };
  return { camera, hasAlpha, thumbnail: { width: 1, height: 1, pixels: Uint8Array.from([...color, 255]) } };
}

test('the dome is far from every camera, whole, and coloured by the photos that look nearest', () => {
  const glimpses = [glimpse(1, [255, 0, 0]), glimpse(-1, [0, 0, 255])];
  const dome = domeAround(
    glimpses.map(({ camera }) => camera),
    2,
  );
  const { positions, colors } = skyPoints(glimpses, dome, 200);
  expect(positions).toHaveLength(600);
  for (let i = 0; i < 200; i++) {
    const [position, [red, , blue]] = [vec3.at(positions, i), vec3.at(colors, i)];
    expect(vec3.length(position)).toBeGreaterThan(12 * 2 + 1);
    expect(red + blue).toBeCloseTo(1);
    if (Math.abs(position[0]) > dome.radius / 2) expect(position[0] > 0 ? red : blue).toBeGreaterThan(0.9);
  }
});

test('transparent photos give no sky', () => {
  expect(skyPoints([glimpse(1, [9, 9, 9], true)], { center: [0, 0, 0], radius: 9 }, 200).positions).toHaveLength(0);
});
