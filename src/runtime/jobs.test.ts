import { beforeEach, expect, test } from 'vitest';
import { createStore } from 'zustand/vanilla';
import { sideFileUrl } from './downloads/download.ts';
import { delay } from './delay.ts';
import { Jobs, secondsLeft, splitJob } from './jobs.ts';
import { Reaction } from './reaction.ts';

const store = createStore(() => ({ jobs: [], alerts: [] }));
const jobs = new Jobs(store);
const session = () => store.getState();
const messages = () => session().alerts.map(({ message }) => message);

beforeEach(() => store.setState({ alerts: [] }));

test('a job shows the weighted progress of its steps, and leaves when it ends', async () => {
  const shown = await jobs.run('Count', async (context) => {
    const [small, large] = splitJob(context, [1, 3]);
    small.onProgress(1);
    large.onProgress(0.5);
    large.onProgress(0.1);
    return session().jobs;
  });
  expect(shown).toMatchObject([{ label: 'Count', progress: 0.625 }]);
  expect(session().jobs).toEqual([]);
});

test('time left follows the pace, once there is one', () => {
  expect([secondsLeft(0.25, 10), secondsLeft(0.01, 10), secondsLeft(0.5, 0.2)]).toEqual([30, undefined, undefined]);
});

test('a failure is an alert, but not one that cancelling caused', async () => {
  const stopped = ({ signal }) => new Promise((_, reject) => (signal.onabort = () => reject(new Error('worker gone'))));
  const cancelled = jobs.alertOnFailure(jobs.run('Long', stopped));
  session().jobs[0].cancel();
  await cancelled;
  await jobs.alertOnFailure(jobs.run('Bad', () => Promise.reject(new Error('a.stl: cut short'))));
  expect(messages()).toEqual(['a.stl: cut short']);
  expect(session().jobs).toEqual([]);
});

test('idle waits for work that other work starts', async () => {
  let done = false;
  void jobs.track(delay(1)).then(() => jobs.track(delay(20).then(() => (done = true))));
  await jobs.idle();
  expect(done).toBe(true);
});

test('a reaction gathers changes to its inputs, ignores others, outlives a failure, and stops', async () => {
  const state = createStore(() => ({ count: 0, other: 0 }));
  const seen = [];
  const reaction = new Reaction(jobs, {
    sources: [state],
    inputs: () => [state.getState().count],
    async run() {
      seen.push(state.getState().count);
      if (state.getState().count !== 2) return;
      for (const count of [3, 4]) state.setState({ count });
      throw new Error('once');
    },
  });
  for (const count of [1, 2]) state.setState({ count });
  await jobs.idle();
  state.setState({ other: 1 });
  await jobs.idle();
  reaction.stop();
  state.setState({ count: 5 });
  await jobs.idle();
  expect(seen).toEqual([2, 4]);
  expect(messages()).toEqual(['once']);
});

test.each([
  ['m/a.obj', 'https://host.test/x/m/a.obj?v=2'],
  ['m/a b#1.mtl', 'https://host.test/x/m/a%20b%231.mtl'],
  ['textures/a.png', 'https://host.test/x/textures/a.png'],
  ['m///other.test/a.png', 'https://host.test/x/m/other.test/a.png'],
])('the side file %s lies at %s', (path, url) => {
  expect(sideFileUrl('https://host.test/x/m/a.obj?v=2', 'm/a.obj', path)).toBe(url);
});

test("a job names its subject in a failure, and ends at its caller's signal", async () => {
  const failing = jobs.run('Checking', () => Promise.reject(new Error('it is empty')), {
    subject: 'part.stl',
  });
  await expect(failing).rejects.toThrow('part.stl: it is empty');

  const caller = new AbortController();
  const waiting = jobs.run(
    'Checking',
    ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', () => reject(new Error('torn off')))),
    { signal: caller.signal, subject: 'part.stl' },
  );
  caller.abort();
  await expect(waiting).rejects.toMatchObject({ name: 'AbortError' });
});
