import { expect, test } from 'vitest';
import * as bounds from '../geometry/maths/bounds.ts';
import { pixelOf } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { DEFAULT_POSE, poseSchema } from './document.ts';
import { cameraFor, nearPlane, poseFraming } from './view-camera.ts';

test('a framed box is wholly in the picture, past the near plane, and nearly reaches an edge', () => {
  const random = seededRandom(4);
  const vector = (size) => [random() * size, random() * size, random() * size];
  for (let trial = 0; trial < 200; trial++) {
    const size = 10 ** (8 * random() - 4);
    const min = vector(1e5);
    const box = { min, max: vec3.add(min, vector(size)) };
    const [width, height] = [200 + 1000 * random(), 200 + 1000 * random()];
    const from = { position: vector(1), target: vector(1), fieldOfViewDegrees: 20 + 40 * random() };
    const camera = cameraFor(poseFraming(box, from, width / height), width, height, [box]);
    const seen = bounds.corners(box).map((corner) => mat4.transformPoint(mat4.invert(camera.worldFromView), corner));
    const reach = seen.flatMap(([x, y, z]) => [(2 * camera.fx * x) / z / width, (2 * camera.fy * y) / z / height]);
    expect(Math.min(...seen.map(([, , z]) => z))).toBeGreaterThan(camera.near);
    expect(Math.max(...reach.map(Math.abs))).toBeCloseTo(1 / 1.15, 2);
  }
});

test('a single point gives a valid pose, and nothing leaves the pose alone', () => {
  expect(poseSchema.parse(poseFraming({ min: [5, 5, 5], max: [5, 5, 5] }, DEFAULT_POSE, 1)).target).toEqual([5, 5, 5]);
  expect(poseFraming(bounds.EMPTY, DEFAULT_POSE, 1)).toBe(DEFAULT_POSE);
});

test('the near plane follows the distance, and stays short of the smallest object', () => {
  const from = (distance) => ({ ...DEFAULT_POSE, position: [0, 0, distance] });
  const cube = (side) => ({ min: [0, 0, 0], max: [side, side, side] });
  expect(nearPlane(from(0.01), [cube(30)])).toBeCloseTo(0.0002, 9);
  expect(nearPlane(from(1000), [cube(500), cube(0.5), cube(0), bounds.EMPTY])).toBeCloseTo(0.01, 9);
});

test('an orthographic view keeps the size of things at the target, and cuts into no box', () => {
  const pose = { position: [0, 0, 0.5], target: [0, 0, 0], fieldOfViewDegrees: 90, orthographic: true };
  const camera = cameraFor(pose, 200, 100, [{ min: [-9, -9, -9], max: [9, 9, 9] }]);
  const seen = (point) => mat4.transformPoint(mat4.invert(camera.worldFromView), point);
  expect(pixelOf(camera, seen([0.25, 0.5, -4]))).toEqual([expect.closeTo(125), expect.closeTo(0)]);
  expect(seen([0, 0, 9])[2]).toBeGreaterThan(camera.near);
  expect(seen([0, 0, -9])[2]).toBeLessThan(camera.orthographic.far);
});

test('rolling a quarter turn clockwise points the right of the picture down', () => {
  const { worldFromView } = cameraFor({ ...DEFAULT_POSE, position: [0, 0, 1], rollDegrees: 90 }, 10, 10, []);
  expect(vec3.distance(mat4.column(worldFromView, 0), [0, -1, 0])).toBeCloseTo(0);
});
