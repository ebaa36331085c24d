import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ALONE, inOrder, withTeam } from './team.ts';

/** Its members give back their input, and take longer for a larger one. */
function workplace(more = {}) {
  const members = [];
  const start = (fail) => {
    const run = async (_, [turns]) => {
      expect(member.isBusy).toBe(false);
      member.isBusy = true;
      for (let turn = 0; turn < turns; turn++) await setImmediate();
      member.isBusy = false;
      return turns;
    };
    const member = { run, fail, isBusy: false, hasEnded: false, end: () => (member.hasEnded = true) };
    members.push(member);
    return member;
  };
  return { cores: 3, start, members, ...more };
}

test('results come in order from one worker a core, and the workers end with the job', async () => {
  const [place, turns, found] = [workplace(), [9, 1, 5, 0, 7, 2, 2, 8, 1, 3], []];
  await withTeam(place, async (team) => {
    expect([team.hire(1), place.members]).toEqual([ALONE, []]);
    const inputs = turns.map((each) => Uint8Array.of(each));
    for await (const result of inOrder(team, 'deflate', inputs)) found.push(result);
  });
  expect(found).toEqual(turns);
  expect(place.members.map(({ hasEnded }) => hasEnded)).toEqual([true, true, true]);
});

test.each(['cancelling', 'a broken worker'])('%s fails running and waiting pieces at once', async (cause) => {
  const controller = new AbortController();
  const place = workplace({ signal: controller.signal });
  const outcomes = await withTeam(place, (team) => {
    const running = Array.from({ length: 5 }, () => team.run('deflate', Uint8Array.of(50)));
    if (cause === 'cancelling') controller.abort(cause);
    else place.members[1].fail(cause);
    return Promise.allSettled([...running, team.run('deflate', Uint8Array.of(0))]);
  });
  expect(outcomes.map(({ reason }) => reason)).toEqual(Array(6).fill(cause));
  expect(place.members.every(({ hasEnded }) => hasEnded)).toBe(true);
});
