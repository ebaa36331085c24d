import { randomBytes } from 'node:crypto';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { S3Backend } from './s3-backend.ts';
import { BUCKET, credentials, endpoint, KINDS, s3, s3Options } from './test-backends.ts';
import { linkOf, sha256Of, testServer } from './test-server.ts';

const at = (url, body) => `${url}blobs/${sha256Of(body)}`;
const put = async (url, body, named = body) => (await fetch(at(url, named), { method: 'PUT', body })).status;
const hashAt = async (url, body) => sha256Of(new Uint8Array(await (await fetch(at(url, body))).arrayBuffer()));

describe.each(Object.keys(KINDS))('two servers on one %s store', (kind) => {
  const it = test.skipIf(kind === 's3' && !endpoint);
  async function twoServers() {
    const open = await KINDS[kind]();
    const backend = await open();
    return [(await testServer({ backend })).url, (await testServer({ backend: await open() })).url, backend];
  }

  it('serve what the other took, whole and in ranges, at sizes around a part', async () => {
    const [one, two, backend] = await twoServers();
    const sizes = [0, 1, 2 ** 23, 2 ** 24 + 1];
    for (const size of sizes) {
      const body = randomBytes(size);
      expect([await put(one, body), await hashAt(two, body)]).toEqual([201, sha256Of(body)]);
      if (size < 2 ** 24) continue;
      const part = await fetch(at(two, body), { headers: { range: `bytes=${2 ** 23 - 2}-${2 ** 23 + 2}` } });
      expect(Buffer.from(await part.arrayBuffer())).toEqual(body.subarray(2 ** 23 - 2, 2 ** 23 + 3));
    }
    expect(await backend.totalBytes()).toBe(3 * 4096 + sizes[2] + sizes[3]);
  });

  it('never serve an upload that has another hash, or is not finished', async () => {
    const [one, two] = await twoServers();
    const body = randomBytes(2 ** 23 + 2 ** 22);
    expect([await put(one, body, 'other'), (await fetch(at(two, 'other'))).status]).toEqual([400, 404]);
    const upload = request(at(one, body), { method: 'PUT', headers: { 'content-length': body.length } });
    upload.on('error', () => undefined);
    await new Promise((resolve) => upload.write(body.subarray(0, -1), resolve));
    expect((await fetch(at(two, body))).status).toBe(404);
    upload.destroy();
    expect([await put(two, body), await hashAt(one, body)]).toEqual([201, sha256Of(body)]);
  });

  it('lose nothing to fifty clients at once', async () => {
    const urls = await twoServers();
    const common = randomBytes(50_000);
    const bodies = Array.from({ length: 50 }, (_, i) => (i % 4 < 2 ? common : randomBytes(50_000)));
    await Promise.all(bodies.map((body, i) => put(urls[i % 2], body)));
    expect(await Promise.all(bodies.map((body) => hashAt(urls[0], body)))).toEqual(bodies.map(sha256Of));
  });

  it('keep the files of a new link while the other withdraws an old one to them', async () => {
    const [one, two] = await twoServers();
    const bodies = Array.from({ length: 4 }, () => randomBytes(100));
    await linkOf(one, 'key 0').share(bodies);
    for (let round = 1; round <= 10; round++) {
      await Promise.all([linkOf(one, `key ${round - 1}`).withdraw(), linkOf(two, `key ${round}`).share(bodies)]);
      expect(await Promise.all(bodies.map((body) => hashAt(one, body)))).toEqual(bodies.map(sha256Of));
    }
  });

  it('delete a blob with its last link', async () => {
    const [one, two] = await twoServers();
    const body = randomBytes(100);
    for (const key of ['first', 'second']) await linkOf(one, key).share([body]);
    await linkOf(two, 'first').withdraw();
    expect((await fetch(at(one, body))).status).toBe(200);
    await linkOf(two, 'second').withdraw();
    expect((await fetch(at(one, body))).status).toBe(404);
  });
});

test.skipIf(!endpoint)('a bucket of a newer layout, or with a wrong key, is refused', async () => {
  const options = await s3Options();
  await s3().putObject({ Bucket: BUCKET, Key: `${options.prefix}tessera-store.json`, Body: '{"version": 2}' });
  await expect(S3Backend.open(options)).rejects.toThrow('newer Tessera');
  await expect(
    S3Backend.open({ ...options, credentials: { ...credentials, secretAccessKey: 'wrong' } }),
  ).rejects.toThrow(/signature/i);
});
