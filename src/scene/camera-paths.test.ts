import { expect, test } from 'vitest';
import { pixelOf } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import * as quat from '../geometry/maths/quat.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { pathThrough, turntable } from './camera-paths.ts';
import { poseOf } from './imported-views.ts';
import { cameraFor, worldFromPose } from './view-camera.ts';
import { transformedPose } from './view-pose.ts';

const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));
const from = (position) => ({ position, target: [0, 0, 0], fieldOfViewDegrees: 50 });
const BOX = { min: [-1, -1, -1], max: [1, 1, 1] };
const random = seededRandom(4);
const vector = () => [0, 0, 0].map(() => 8 * random() - 4);
const rigid = () => mat4.compose(vector(), quat.fromAxisAngle(vector(), 7 * random()), [1, 1, 1]);

test('a turntable keeps its height and its distance', () => {
  expect(turntable(from([0, 2, 5]))(0.25).position).toEqual(near([5, 2, 0]));
});

test('a path meets each view, and has no jump between them', () => {
  const poses = Array.from({ length: 5 }, () => ({
    ...from(vector()),
    target: vector(),
    rollDegrees: 40 * vector()[0],
  }));
  const path = pathThrough(poses);
  poses.forEach((pose, index) => expect(worldFromPose(path(index / 4))).toEqual(near(worldFromPose(pose))));
  for (let step = 0; step < 400; step++) {
    expect(worldFromPose(path((step + 1) / 400))).toEqual(near(worldFromPose(path(step / 400)), 0));
  }
});

test('a path swings round its target, the short way', () => {
  const { position } = pathThrough([from([3, 0, -4]), from([-3, 0, -4])])(0.5);
  expect(position).toEqual(near([0, 0, -5]));
});

test('an imported camera keeps its place, direction and roll, also when its object is moved', () => {
  for (let trial = 0; trial < 20; trial++) {
    const [modelFromView, worldFromModel] = [rigid(), rigid()];
    const pose = poseOf({ modelFromView, lens: { fieldOfViewRadians: 1 } }, BOX);
    expect(worldFromPose(transformedPose(pose, worldFromModel))).toEqual(
      near(mat4.multiply(worldFromModel, modelFromView)),
    );
  }
});

test('an imported orthographic camera spans its own height', () => {
  const modelFromView = rigid();
  const camera = cameraFor(poseOf({ modelFromView, lens: { orthographicHeight: 6 } }, BOX), 200, 100, []);
  const top = mat4.transformPoint(modelFromView, vec3.scale([0, -1, 1], 3));
  expect(pixelOf(camera, mat4.transformPoint(mat4.invert(camera.worldFromView), top))).toEqual(near([100, 0]));
});
