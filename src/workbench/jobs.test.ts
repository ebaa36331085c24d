import { beforeEach, expect, test } from 'vitest';
import { sessionStore } from '../scene/session-store.ts';
import { sideFileUrl } from './files/download.ts';
import { Follower } from './follower.ts';
import { delay, idle, trackWork } from './idle.ts';
import { alertOnFailure, runJob, secondsLeft, splitJob } from './jobs.ts';

const session = () => sessionStore.getState();
const messages = () => session().alerts.map(({ message }) => message);

beforeEach(() => sessionStore.setState({ alerts: [] }));

test('a job shows the weighted progress of its steps, and leaves when it ends', async () => {
  const shown = await runJob('Count', async (context) => {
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
  const cancelled = alertOnFailure(runJob('Long', stopped));
  session().jobs[0].cancel();
  await cancelled;
  await alertOnFailure(runJob('Bad', () => Promise.reject(new Error('a.stl: cut short'))));
  expect(messages()).toEqual(['a.stl: cut short']);
  expect(session().jobs).toEqual([]);
});

test('idle waits for work that other work starts', async () => {
  let done = false;
  void trackWork(delay(1)).then(() => trackWork(delay(20).then(() => (done = true))));
  await idle();
  expect(done).toBe(true);
});

test('a follower gathers requests, sees the last state, and outlives a failure', async () => {
  let state = 0;
  const seen = [];
  const follower = new Follower(async () => {
    seen.push(state);
    if (state !== 2) return;
    for (state of [3, 4]) follower.request();
    throw new Error('once');
  });
  for (state of [1, 2]) follower.request();
  await idle();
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
  const failing = runJob('Checking', () => Promise.reject(new Error('it is empty')), { subject: 'part.stl' });
  await expect(failing).rejects.toThrow('part.stl: it is empty');

  const caller = new AbortController();
  const waiting = runJob(
    'Checking',
    ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', () => reject(new Error('torn off')))),
    { signal: caller.signal, subject: 'part.stl' },
  );
  caller.abort();
  await expect(waiting).rejects.toMatchObject({ name: 'AbortError' });
});
