import { expect, test } from 'vitest';
import { LaunchTuner } from './tuner.ts';

const tunable = { name: 'kernel', candidates: [{ ms: 10 }, { ms: 4 }, { ms: 7 }] };
const measure = async ({ ms }) => ms;

function memoryStore() {
  const items = new Map();
  return { items, getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}

test('starts from the first shape, then keeps the fastest for that adapter alone', async () => {
  const store = memoryStore();
  const tuner = new LaunchTuner('one', store);
  expect(tuner.choice(tunable)).toEqual({ ms: 10 });
  expect(await tuner.tune(tunable, measure)).toEqual({ ms: 4 });
  expect(await new LaunchTuner('one', store).tune(tunable, () => Promise.reject(new Error('measured again')))).toEqual({
    ms: 4,
  });
  expect(new LaunchTuner('other', store).isTuned(tunable)).toBe(false);
  expect(tuner.isTuned({ ...tunable, candidates: tunable.candidates.toReversed() })).toBe(false);
});

test('does not switch for a gain within noise', async () => {
  expect(await new LaunchTuner('one').tune({ name: 'close', candidates: [{ ms: 10 }, { ms: 9.8 }] }, measure)).toEqual({
    ms: 10,
  });
});

test('does not switch because the GPU was slow at first', async () => {
  let turns = 0;
  const candidates = [{ ms: 8 }, { ms: 12 }];
  const slowAtFirst = async ({ ms }) => (turns++ === 0 ? 3 * ms : ms);
  expect(await new LaunchTuner('one').tune({ name: 'cold', candidates }, slowAtFirst)).toEqual({ ms: 8 });
});

test.each(['17', '-1', 'junk'])('ignores the damaged stored choice %s', async (damage) => {
  const store = memoryStore();
  await new LaunchTuner('one', store).tune(tunable, measure);
  for (const key of store.items.keys()) store.setItem(key, damage);
  expect(new LaunchTuner('one', store).choice(tunable)).toEqual({ ms: 10 });
});
