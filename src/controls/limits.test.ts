import { expect, test } from 'vitest';
import { widenedFor, withinOrbit, withinReach } from './limits.ts';

const START = { position: [0, 0, -4], target: [0, 0, 0], fieldOfViewDegrees: 60 } as const;
const near = (values: readonly number[]) => values.map((value) => expect.closeTo(value));

test.each([
  [[1, 0, -4], {}, [1, 0, -4]],
  [[0, 0, -1], { nearest: 2 }, [0, 0, -2]],
  [[0, 0, -9], { farthest: 5 }, [0, 0, -5]],
  [[0, -3, -4], { lowestDegrees: 0 }, [0, 0, -5]],
  [[0, 4, -3], { highestDegrees: 30 }, [0, 2.5, -4.33]],
  // The start's own yaw is where angles wrap round.
  [[3, 0, 4], { turnDegrees: 90 }, [5, 0, 0]],
  [[-3, 0, 4], { turnDegrees: 90 }, [-5, 0, 0]],
] as const)('an orbit at %j within %j stands at %j', (position, limits, expected) => {
  expect(withinOrbit({ ...START, position }, limits, START).position).toEqual(near(expected));
});

test('a flight is held within reach of the start, and still looks the same way', () => {
  const pose = withinReach({ ...START, position: [8, 0, 0], target: [9, 1, 0] }, { farthest: 5 }, START);
  expect([pose.position, pose.target]).toEqual([near([5, 0, 0]), near([6, 1, 0])]);
});

test('an upright screen shows across it what the author saw from top to bottom', () => {
  expect(widenedFor(2, START)).toBe(START);
  expect(widenedFor(Math.tan(Math.PI / 6), START).fieldOfViewDegrees).toBeCloseTo(90);
});
