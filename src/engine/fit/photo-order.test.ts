import { expect, test } from 'vitest';
import { PhotoOrder } from './photo-order.ts';

const photos = Array.from({ length: 23 }, (_, i) => 2 * i + 1);

test.each([
  { groupSize: 23, steps: 1000, rounds: 1 },
  { groupSize: 5, steps: 1000, rounds: 4 },
  { groupSize: 5, steps: 100, rounds: 1 },
])('in groups of $groupSize, a pass takes each photo $rounds times, and a group is known ahead', (given) => {
  const order = new PhotoOrder(photos, given.groupSize, given.steps);
  const turns = Array.from({ length: 2 * order.passSteps }, (_, step) => order.turnAt(step));
  const [first, second] = [0, 1].map((pass) =>
    turns.slice(pass * order.passSteps, (pass + 1) * order.passSteps).map((turn) => turn.photos[0]),
  );
  expect(first.toSorted((a, b) => a - b)).toEqual(photos.flatMap((photo) => Array(given.rounds).fill(photo)));
  expect(second).not.toEqual(first);
  turns.slice(1).forEach((turn, before) => {
    expect(turn.photos.length).toBeLessThanOrEqual(given.groupSize);
    if (turn.group !== turns[before].group) expect(turns[before].nextGroup()).toEqual(turn.photos);
  });
});
