import { expect, test } from 'vitest';
import { eulerFromRotation, rotationFromEuler } from './euler.ts';
import * as mat4 from './mat4.ts';
import { seededRandom } from './random.ts';

const matrixOf = (angles) => mat4.compose([0, 0, 0], rotationFromEuler(angles), [1, 1, 1]);
const near = (values) => values.map((value) => expect.closeTo(value, 5));

test('X turns first, then Z, then Y', () => {
  // About X, +Y goes to +Z; about Z, it stays; about Y, it goes to +X.
  expect(mat4.transformDirection(matrixOf([90, 90, 90]), [0, 1, 0])).toEqual(near([1, 0, 0]));
});

test('the angles of a rotation give that rotation, at gimbal lock too', () => {
  const random = seededRandom(1);
  const angle = () => (random() < 0.5 ? 720 * random() - 360 : 90 * Math.floor(8 * random() - 4));
  for (let trial = 0; trial < 500; trial++) {
    const angles = [angle(), angle(), angle()];
    expect(matrixOf(eulerFromRotation(rotationFromEuler(angles)))).toEqual(near(matrixOf(angles)));
  }
});

test.each([[[0, 0, 180]], [[0, 0, 135]], [[0, 170, 0]], [[180, 0, 0]], [[-90, 90, 0]]])(
  '%j reads as it is',
  (angles) => {
    expect(eulerFromRotation(rotationFromEuler(angles))).toEqual(near(angles));
  },
);
