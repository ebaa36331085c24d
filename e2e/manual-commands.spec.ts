// The manual's commands that no test of a single command runs.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { get } from 'node:https';
import { json } from 'node:stream/consumers';
import { S3 } from '@aws-sdk/client-s3';
import { expect } from '@playwright/test';
import { addressOf, test, type Cli, type Environment } from './cli/fixtures.ts';
import { commandsAt, runSample } from './manual/commands.ts';
import { writeInputs } from './manual/files.ts';
import { onSoftware, type Changes } from './manual/pages.ts';
import { boxObj } from './page/scene-files.ts';

const TOKEN = { TOKEN: 'secret' };

async function run(cli: Cli, address: string, changes?: Changes, env?: Environment) {
  await writeInputs(cli, commandsAt(address, changes));
  return runSample(cli, address, changes, env);
}

const info = async (cli: Cli, name: string) => JSON.parse((await cli.succeeds(`info ${name} --json`)).stdout);
const serve = (cli: Cli, line: string, env: Environment) =>
  addressOf(cli.startShell(`${line.replace(/ --port \d+/, '')} --port 0`, env));

test('info and convert', async ({ cli }) => {
  const [{ stdout }] = await run(cli, 'docs/reference/cli.md#info');
  expect(JSON.parse(stdout)).toMatchObject({ triangles: 12, mesh: { watertight: true } });
  await run(cli, 'docs/reference/cli.md#convert');
  expect(await info(cli, 'garden.sog')).toMatchObject({ splats: 400 });
  expect(await info(cli, 'scene.glb')).toMatchObject({ splats: 400, triangles: 12 });
});

test('health', async ({ cli }) => {
  const [{ stdout }] = await run(cli, 'docs/reference/health.md#mesh-health');
  const counts = { holes: 0, nonManifoldEdges: 0, intersectingFaces: 0, parts: 1, thickness: 0.8 };
  expect(JSON.parse(stdout)).toMatchObject({ ...counts, volume: (await info(cli, 'bust.obj')).mesh.volume });
});

test('repair, and the warning that leads to it', async ({ cli }) => {
  await cli.write({ 'bust.obj': boxObj([0, 0, 0], [1, 2, 3]).replace(/f .*\n$/, '') });
  expect((await cli.succeeds('convert bust.obj -o open.stl')).stderr).toMatch(
    /open.stl: the mesh is open.*tessera repair/,
  );
  const [{ stdout, stderr }] = await runSample(cli, 'docs/reference/repair.md#the-command');
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject({ kept: 10, changed: 0, filledHoles: 1, watertight: true });
  expect((await info(cli, 'bust.stl')).mesh).toMatchObject({ watertight: true, volume: 6 });
});

test('remesh, of splats', async ({ cli }) => {
  await run(cli, 'docs/reference/fields.md#splats-or-points-to-a-mesh', onSoftware([['256', '16']]));
  expect((await info(cli, 'solid.glb')).mesh).toMatchObject({ watertight: true, volume: expect.closeTo(0.9, 0) });
});

test('share', async ({ cli }) => {
  const { url } = await cli.serve('--token secret');
  const [{ stdout }] = await run(cli, 'docs/reference/sharing.md#from-the-command-line', [[/https:\S+/g, url]], TOKEN);
  expect(stdout).toMatch(new RegExp(`^${url}scenes/\\w{32}/`));
});

test('serve: alone, with HTTPS, and behind a proxy', async ({ cli }) => {
  const [alone, secure, proxied] = commandsAt('docs/reference/hosting.md#the-server');
  const policyOf = async (url) => (await fetch(url)).headers.get('content-security-policy');
  expect(await policyOf(await serve(cli, alone, {}))).toBeNull();

  const url = await serve(cli, proxied, TOKEN);
  expect(await policyOf(url)).toContain("default-src 'self'");
  const store = await (await fetch(`${url}store.json`)).json();
  expect(store).toMatchObject({ needsToken: true, publicUrl: 'https://example.com/tessera/' });

  const args =
    'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  test.skip(spawnSync('openssl', args.split(' '), { cwd: cli.folder }).status !== 0, 'needs openssl');
  const { port } = new URL(await serve(cli, secure, TOKEN));
  const ca = await readFile(cli.path('cert.pem'));
  const [response] = await once(get(`https://127.0.0.1:${port}/store.json`, { ca }), 'response');
  expect(await json(response)).toMatchObject({ publicUrl: 'https://tessera.example.com:8443/' });
});

test('serve, with its store in a bucket', async ({ cli }) => {
  const endpoint = process.env.TESSERA_TEST_S3;
  test.skip(!endpoint, 'needs TESSERA_TEST_S3');
  const credentials = { accessKeyId: 'tessera', secretAccessKey: 'tessera-tests' };
  const [region, Bucket] = ['us-east-1', `manual-${Date.now()}`];
  const s3 = new S3({ endpoint, credentials, region, forcePathStyle: true });
  await s3.createBucket({ Bucket });

  const [line] = commandsAt('docs/reference/hosting.md#s3', [
    [/https:\S+/g, endpoint],
    ['scenes', Bucket],
  ]);
  const { accessKeyId, secretAccessKey } = credentials;
  const url = await serve(cli, line, {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_REGION: region,
  });
  const hash = createHash('sha256').update('kept').digest('hex');
  expect((await fetch(`${url}blobs/${hash}`, { method: 'PUT', body: 'kept' })).status).toBe(201);
  const { Body } = await s3.getObject({ Bucket, Key: `tessera/blobs/${hash.slice(0, 2)}/${hash}` });
  expect(await Body.transformToString()).toBe('kept');
});
