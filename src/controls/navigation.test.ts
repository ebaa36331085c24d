import { expect, test } from 'vitest';
import { rayThrough } from '../geometry/cameras/camera.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { DEFAULT_POSE, poseSchema } from '../scene/document.ts';
import { cameraFor } from '../scene/view-camera.ts';
import { standardPose } from '../scene/view-pose.ts';
import { fly, look, orbit, pan, targetDistance, zoom } from './navigation.ts';
import { project } from './screen.ts';

const FRONT = { position: [0, 0, 5], target: [0, 0, 0], fieldOfViewDegrees: 50 };
const cameraOf = (pose) => cameraFor(pose, 800, 600, []);
const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

function randomPoses() {
  const random = seededRandom(2);
  const vector = (size) => [random(), random(), random()].map((part) => size * (2 * part - 1));
  return Array.from({ length: 50 }, () => {
    const target = vector(1000);
    return {
      target,
      position: vec3.add(target, vector(10 ** (6 * random() - 2))),
      fieldOfViewDegrees: 15 + 90 * random(),
    };
  });
}

test('a pan carries the target along with the pointer', () => {
  for (const pose of randomPoses()) {
    expect(project(cameraOf(pan(pose, [35, -20], 600)), pose.target)).toEqual(near([435, 280]));
  }
});

test('a zoom keeps what is under the cursor there, at any depth', () => {
  for (const pose of randomPoses()) {
    const { origin, direction } = rayThrough(cameraOf(pose), 650, 100);
    const zoomed = zoom(pose, 0.7, [250, -200], 600);
    expect(targetDistance(zoomed) / targetDistance(pose)).toBeCloseTo(0.7, 6);
    for (const depths of [0.5, 1, 20]) {
      const point = vec3.add(origin, vec3.scale(direction, depths * targetDistance(pose)));
      expect(project(cameraOf(zoomed), point)).toEqual(near([650, 100], 3));
    }
  }
});

test('in an orbit the near side of the scene follows the drag', () => {
  const turned = orbit(FRONT, [30, 20]);
  const [x, y] = project(cameraOf(turned), [0, 0, 1]);
  expect(x).toBeGreaterThan(410);
  expect(y).toBeGreaterThan(310);
  expect(turned.target).toEqual(FRONT.target);
  expect(targetDistance(turned)).toBeCloseTo(5, 9);
});

test('an orbit stops short of the pole', () => {
  const { position } = orbit(FRONT, [0, 5000]);
  expect(position[1]).toBeCloseTo(5, 4);
  expect(position[2]).toBeGreaterThan(0);
});

test('looking turns towards the drag without moving', () => {
  const turned = look(FRONT, [30, 20]);
  expect(turned.position).toEqual(FRONT.position);
  expect(turned.target.slice(0, 2).map(Math.sign)).toEqual([1, -1]);
});

test('flying goes right, up and forward', () => {
  expect(fly(FRONT, [1, 2, 3])).toMatchObject({ position: near([1, 2, 2]), target: near([1, 2, -3]) });
});

test('the view from above has X to the right and Z down', () => {
  const camera = cameraOf(standardPose(DEFAULT_POSE, 'top'));
  expect(project(camera, [1, 0, 1]).map((px, axis) => Math.sign(px - [400, 300][axis]))).toEqual([1, 1]);
});

test.each([0.6, 1.6])('endless zooming by %d leaves a pose that can be saved', (factor) => {
  let pose = { ...FRONT, position: [4e6, 0, 5], target: [4e6, 0, 0] };
  for (let step = 0; step < 500; step++) pose = zoom(pose, factor, [300, 100], 600);
  expect(poseSchema.safeParse(pose).success).toBe(true);
});
