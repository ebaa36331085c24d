import { describe, expect, test } from 'vitest';
import {
  clipFromView,
  lookAt,
  pixelOf,
  rayThrough,
  resized,
  storedDepthOf,
  viewDepthOf,
  wholePicture,
  windowOf,
} from './camera.ts';
import * as mat4 from '../maths/mat4.ts';
import * as vec3 from '../maths/vec3.ts';

const worldFromView = lookAt([1, 2, 3], [0, 0.5, 0], [0, 1, 0]);
const pinhole = { worldFromView, width: 200, height: 100, fx: 150, fy: 140, cx: 80, cy: 61, near: 0.1 };
const near = (values) => values.map((value) => expect.closeTo(value, 9));

describe.each([pinhole, { ...pinhole, orthographic: { far: 50 } }])('orthographic: $orthographic', (camera) => {
  const { origin, direction } = rayThrough(camera, 31, 77);
  const inView = mat4.transformPoint(mat4.invert(worldFromView), vec3.add(origin, vec3.scale(direction, 7)));

  test('a ray, the projection and the clip matrix agree on pixel and depth', () => {
    expect([...pixelOf(camera, inView), inView[2]]).toEqual(near([31, 77, 7]));
    const [x, y, z, w] = mat4.multiply(clipFromView(camera), mat4.translation(inView)).slice(12);
    expect([100 * (x / w + 1), 50 * (1 - y / w), z / w]).toEqual(near([31, 77, storedDepthOf(camera, 7)]));
    expect([viewDepthOf(camera, z / w), viewDepthOf(camera, 1)]).toEqual(near([7, 0.1]));
    expect(viewDepthOf(camera, 0)).toBe(Infinity);
  });

  test('a window shifts the picture, and resizing scales it', () => {
    const inner = windowOf(windowOf(camera, { x: 10, y: 20, width: 90, height: 70 }), { ...pinhole, x: 1, y: 2 });
    expect(pixelOf(inner, inView)).toEqual(near([20, 55]));
    expect(wholePicture(inner)).toEqual({ x: -11, y: -22, width: 200, height: 100 });
    expect(pixelOf(resized(camera, 400, 300), inView)).toEqual(near([62, 204]));
  });
});
