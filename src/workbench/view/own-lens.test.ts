import { expect, test } from 'vitest';
import { DEFAULT_POSE } from '../../scene/document.ts';
import { withOwnLens } from './own-lens.ts';

const own = { ...DEFAULT_POSE, fieldOfViewDegrees: 35, orthographic: true, rollDegrees: 5 };
const photo = { ...DEFAULT_POSE, position: [1, 1, 1], fieldOfViewDegrees: 81.5, rollDegrees: 90 };

test.each([
  ['an orbit', { ...photo, position: [2, 1, 1] }, { ...own, position: [2, 1, 1] }],
  [
    'a standard view, which is level',
    { ...photo, rollDegrees: undefined },
    { ...own, position: [1, 1, 1], rollDegrees: undefined },
  ],
  ['a typed field of view', { ...photo, fieldOfViewDegrees: 20 }, { ...photo, fieldOfViewDegrees: 20, rollDegrees: 5 }],
  ['a saved view', DEFAULT_POSE, DEFAULT_POSE],
])('leaving a photo by %s keeps what that sets, and gives back the rest', (_, pose, expected) =>
  expect(withOwnLens(pose, { photo, own })).toEqual(expected),
);
