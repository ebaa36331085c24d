import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cp, readdir, readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { S3 } from '@aws-sdk/client-s3';
import { expect } from '@playwright/test';
import { boxObj } from './cli/files.ts';
import { test, type Cli } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';

const FIXTURE = new URL('../src/server/fixtures/links-store-v1/', import.meta.url);
const sha256Of = (body) => createHash('sha256').update(body).digest('hex');
const blobUrl = (url, body) => `${url}blobs/${sha256Of(body)}`;

/** A new store: the options that name it, and a count of its partial uploads. */
const STORES = {
  folder: async (cli: Cli) => ({
    data: '--data store',
    env: {},
    partials: async () => (await readdir(cli.path('store/incoming'))).length,
  }),
  async bucket() {
    const endpoint = process.env.TESSERA_TEST_S3;
    test.skip(!endpoint, 'needs TESSERA_TEST_S3');
    const credentials = { accessKeyId: 'tessera', secretAccessKey: 'tessera-tests' };
    const [Bucket, Prefix] = ['tessera-tests', randomUUID()];
    const s3 = new S3({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
    await s3.createBucket({ Bucket }).catch((error) => expect(error.name).toMatch(/^BucketAlready/));
    return {
      data: `--data s3://${Bucket}/${Prefix} --s3-endpoint ${endpoint}`,
      env: { AWS_ACCESS_KEY_ID: credentials.accessKeyId, AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey },
      async partials() {
        const { Uploads = [] } = await s3.listMultipartUploads({ Bucket, Prefix });
        const { Contents = [] } = await s3.listObjectsV2({ Bucket, Prefix: `${Prefix}/incoming/` });
        return (Uploads.length + Contents.length) / 2;
      },
    };
  },
};

for (const [kind, makeStore] of Object.entries(STORES)) {
  test(`in a ${kind}, a restart frees a killed server's upload and spares a living server's`, async ({ cli }) => {
    const { data, env, partials } = await makeStore(cli);
    const startUpload = async () => {
      const [{ url, child }, body] = [await cli.serve(data, env), randomBytes(9 << 20)];
      const upload = request(blobUrl(url, body), { method: 'PUT', headers: { 'content-length': body.length } });
      upload.on('error', () => undefined).write(body.subarray(0, -1));
      return { child, body, upload };
    };
    const [killed, living] = [await startUpload(), await startUpload()];
    await expect.poll(partials).toBe(2);
    killed.child.kill('SIGKILL');
    await once(killed.child, 'exit');

    const { url } = await cli.serve(data, env);
    await expect.poll(partials).toBe(1);
    const [response] = await once(living.upload.end(living.body.subarray(-1)), 'response');
    expect(response.resume().statusCode).toBe(201);
    expect(sha256Of(await (await fetch(blobUrl(url, living.body))).bytes())).toBe(sha256Of(living.body));
    expect(await partials()).toBe(0);
  });

  test(`in a ${kind}, the owner lists and removes links and blobs beside a running server`, async ({ cli }) => {
    const { data, env } = await makeStore(cli);
    await cli.fails(`links ${data}`, 1, 'there is no share store here', env);
    const { url } = await cli.serve(data, env);
    await cli.write({ 'a.obj': boxObj() });
    await cli.succeeds(`share a.obj --server ${url}`);
    await fetch(blobUrl(url, 'loose'), { method: 'PUT', body: 'loose' });
    const list = async () => JSON.parse((await cli.succeeds(`links ${data} --json`, env)).stdout);
    const { links, blobs } = await list();
    expect(links).toMatchObject([{ files: 1, bytes: boxObj().length, complete: true }]);
    expect(Math.abs(Date.now() - Date.parse(links[0].madeAt))).toBeLessThan(3_600_000);
    expect(blobs).toMatchObject([{ sha256: sha256Of('loose'), bytes: 5 }]);

    const [{ id }] = links;
    await cli.fails(`links ${data} --remove ${sha256Of(boxObj())}`, 1, `the link ${id} holds this blob`, env);
    await cli.fails(`links ${data} --remove ${id} ${'0'.repeat(32)}`, 1, 'no such link', env);
    expect(await list()).toEqual({ links, blobs });
    const { stdout } = await cli.succeeds(`links ${data} --json --remove ${id} ${sha256Of('loose')}`, env);
    expect(JSON.parse(stdout)).toEqual({ removed: [id, sha256Of('loose')] });
    expect(await list()).toEqual({ links: [], blobs: [] });
    expect(await (await fetch(`${url}links/${id}`)).json()).toEqual({ withdrawn: true });
    for (const body of ['loose', boxObj()]) expect((await fetch(blobUrl(url, body))).status).toBe(404);
  });
}

test('links takes both kinds of address, in a store of the first release', async ({ cli }) => {
  await cp(new URL('store', FIXTURE), cli.path('store'), { recursive: true });
  const { short, stored } = JSON.parse(await readFile(new URL('links.json', FIXTURE), 'utf8'));
  const [before] = await runSample(cli, 'docs/reference/hosting.md#listing-and-removing-links', [], {
    LINK: `https://tessera.test/${stored}&view`,
  });
  expect(before.stdout.match(/(yes|no)$/gm).toSorted()).toEqual(['no', 'yes', 'yes']);
  await cli.succeeds(`links --data store --remove https://tessera.test/${short}`);
  const { stdout } = await cli.succeeds('links --data store');
  expect(stdout).toMatch(/^Link .*\n\w{32}  [\d-]+ [\d:]+  2 +44 +no\n\nBlob that no link holds .*\n\w{64} .* 32\n$/);

  await cli.fails(`links --data store --remove https://tessera.test/${stored}`, 1, 'may have been withdrawn');
  await cli.fails('links --data store --remove ../tessera-store.json', 1, "neither a link's id");
  await cli.fails('links --data store --remove', 2, '--remove needs');
  await cli.fails(`links --data store ${'0'.repeat(32)}`, 2, 'unexpected argument');
});
