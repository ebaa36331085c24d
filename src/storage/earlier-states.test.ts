import { expect, test } from 'vitest';
import { NO_STATES, withState, type StateEntry } from './earlier-states.ts';

const MINUTE_MS = 60_000;

const after = (entries: readonly Partial<StateEntry>[]): readonly StateEntry[] =>
  entries.reduce(
    (earlier, entry) =>
      withState(
        earlier,
        { id: '', endedAt: 0, lastedMs: 1, change: '', isPinned: false, ...entry },
        { files: [], fits: [] },
      ),
    NO_STATES,
  ).states;

test('ten days of an edit a minute leave few states, among them all that hold lost work and the one that lasted', () => {
  const entries = Array.from({ length: 14_400 }, (_, i) => ({
    id: String(i),
    endedAt: i * MINUTE_MS,
    lastedMs: i === 777 ? 50_000 : 1,
    isPinned: i % 1000 < 3,
  }));
  const states = after(entries);
  const ids = states.map(({ id }) => id);
  const wanted = [...entries.filter(({ isPinned }) => isPinned), entries[777], ...entries.slice(-20)];
  expect(ids).toEqual(expect.arrayContaining(wanted.map(({ id }) => id)));
  const ordinary = states.filter(({ isPinned }) => !isPinned);
  expect(new Set(ordinary.map(({ endedAt }) => Math.floor(endedAt / (1440 * MINUTE_MS)))).size).toBe(10);
  expect(ordinary.length).toBeLessThanOrEqual(20 + 25 + 10);
});

test('a state that comes round again is listed once, and stays pinned', () => {
  const states = after([{ id: 'a', isPinned: true }, { id: 'b' }, { id: 'a', endedAt: 5 }]);
  expect(states).toMatchObject([{ id: 'a', endedAt: 5, isPinned: true }, { id: 'b' }]);
});
