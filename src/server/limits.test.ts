import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { RateLimit } from './rate-limit.ts';
import { linkOf, sha256Of, testServer } from './test-server.ts';

const put = async (url, body, headers = {}) =>
  (await fetch(`${url}blobs/${sha256Of(body)}`, { method: 'PUT', body, headers })).status;

test('the total is capped, also for uploads at once and of no declared length, and a withdrawal makes room', async () => {
  const { url } = await testServer({ maxTotalBytes: 350_000 });
  const bodies = Array.from({ length: 6 }, () => randomBytes(100_000));
  const link = linkOf(url, 'key');
  await link.share([bodies[0]]);
  const statuses = await Promise.all(bodies.slice(1).map((body) => put(url, body)));
  expect(statuses.toSorted((a, b) => a - b)).toEqual([201, 201, 507, 507, 507]);
  expect(await put(url, bodies[1 + statuses.indexOf(201)])).toBe(200);

  const refused = bodies[1 + statuses.indexOf(507)];
  const stream = { method: 'PUT', body: new Blob([refused]).stream(), duplex: 'half' };
  expect((await fetch(`${url}blobs/${sha256Of(refused)}`, stream)).status).toBe(507);
  await link.withdraw();
  expect(await put(url, refused)).toBe(201);
});

test('each client has its own rate, and is told how long to wait', async () => {
  const { url } = await testServer({ maxRequestsPerMinute: 2 });
  const ask = (client) => fetch(`${url}store.json`, { headers: { 'x-forwarded-for': `192.0.2.99, ${client}` } });
  expect([(await ask('192.0.2.1')).status, (await ask('192.0.2.1')).status]).toEqual([200, 200]);
  const refused = await ask('192.0.2.1');
  expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect([(await ask('192.0.2.2')).status, (await fetch(url)).status]).toEqual([200, 200]);
});

test('the rate starts afresh each minute', () => {
  const rate = new RateLimit(1);
  rate.admit('a', 1000);
  expect(() => rate.admit('a', 60_000)).toThrow('Try again in 1 s');
  expect(() => rate.admit('a', 61_000)).not.toThrow();
});

test.each([
  [{ token: 't' }, { 'x-forwarded-proto': 'https' }, 201],
  [{ token: 't', publicUrl: 'https://tessera.test/' }, {}, 201],
  [{ token: 't', publicUrl: 'https://tessera.test/' }, { 'x-forwarded-proto': 'http' }, 403],
  [{ token: 't' }, {}, 403],
  [{}, { 'x-forwarded-proto': 'https' }, 403],
])('another machine needs a token and HTTPS to upload: %j with %j gets %i', async (options, headers, status) => {
  const { url } = await testServer(options);
  expect(await put(url, 'a', { ...headers, 'x-forwarded-for': '192.0.2.1', authorization: 'Bearer t' })).toBe(status);
});
