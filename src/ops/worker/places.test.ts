import { expect, test } from 'vitest';
import { Places } from './places.ts';

const settle = () => new Promise((resolve) => setTimeout(resolve));

/** Asks for a place for each of `areParts`, and lists those that have got theirs. */
function ask(places, areParts, signal) {
  const held = [];
  areParts.forEach((isPart, index) => {
    places.take(isPart, signal).then(
      (giveBack) => held.push({ index, giveBack }),
      () => undefined,
    );
  });
  return held;
}

test.each([
  [16, false, 4],
  [16, true, 8],
  [4, true, 3],
  [1, false, 2],
])('with %i cores and parts %s, %i tasks run at once', async (cores, isPart, expected) => {
  const held = ask(new Places(cores), Array(12).fill(isPart));
  await settle();
  expect(held).toHaveLength(expected);
});

test('a whole scene waits for two parts to end, and no later part passes it', async () => {
  const held = ask(new Places(16), [...Array(8).fill(true), false, true]);
  await settle();
  held[0].giveBack();
  await settle();
  expect(held).toHaveLength(8);
  held[1].giveBack();
  await settle();
  expect(held.slice(8).map(({ index }) => index)).toEqual([8]);
});

test('one that gives up lets in the next that fits', async () => {
  const [places, controller] = [new Places(16), new AbortController()];
  ask(places, Array(7).fill(true));
  const whole = places.take(false, controller.signal);
  const later = ask(places, [true]);
  await settle();
  expect(later).toHaveLength(0);
  controller.abort();
  await expect(whole).rejects.toMatchObject({ name: 'AbortError' });
  await settle();
  expect(later).toHaveLength(1);
});
