import { execFileSync } from 'node:child_process';
import { readdir, readFile, stat } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { Queue } from 'bullmq';
import { captureFiles } from './cli/capture.ts';
import { Farm, freePort, PASSWORD, test, TOKEN, VALKEY, watched } from './cli/farm.ts';
import { boxObj, readPng, splatPly } from './cli/files.ts';
import { commandsAt, runSample } from './manual/commands.ts';
import { skipUnlessAll } from './slow.ts';

const SCENE = { 'bust.obj': boxObj(), 'skull.ply': splatPly([1, 2, 3], [1, 0, 0]) };
const boxes = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`models/${i}.obj`, boxObj([1, 1, 1 + i])]));
const hiddenIn = async (folder) => (await readdir(folder)).filter((name) => name.startsWith('.'));

/** The depth of the box in each binary STL of a folder, by the file's number. */
async function depthsIn(folder) {
  const depths = [];
  for (const name of await readdir(folder)) {
    const bytes = await readFile(`${folder}/${name}`);
    depths[parseInt(name)] = Math.max(...Array.from({ length: 12 }, (_, i) => bytes.readFloatLE(84 + 50 * i + 20)));
  }
  return depths;
}

test('a poster and a batch outlast a killed worker and restarts of the queue and the store', async ({ cli, farm }) => {
  await cli.write({ ...SCENE, ...boxes(500) });
  const poster = 'render bust.obj skull.ply --size 640x360';
  await Promise.all([cli.succeeds(`${poster} -o local.png`), ...[1, 2, 3].map(() => farm.addWorker())]);

  const drawing = farm.send(`${poster} --jobs 5 -o poster.png`);
  await expect.poll(() => farm.jobsDone, { timeout: 60_000, intervals: [20] }).toBeGreaterThan(0);
  const converting = farm.send('convert models --each stl -o out');
  const jobs = (state) =>
    expect.poll(() => farm.withRedis((redis) => redis.llen(`bull:tessera:${state}`)), { intervals: [20] });
  // The batch must have begun, since a command that finds no store at its start gives up.
  await jobs('wait').toBeGreaterThan(10);
  await jobs('active').toBe(3);
  await farm.workers[0].kill();
  await farm.store.kill();
  await farm.workers[1].until(/store .* does not answer/);
  await farm.startStore();
  await expect.poll(() => farm.jobsDone, { timeout: 120_000, intervals: [20] }).toBeGreaterThan(60);
  await farm.queue.kill();
  await converting.until(/queue .* does not answer/);
  await farm.startQueue();

  expect([await drawing.closed, await converting.closed], drawing.text + converting.text).toEqual([0, 0]);
  expect(drawing.text + converting.text).not.toMatch(/long-secret/);
  const [local, merged] = await Promise.all(['local.png', 'poster.png'].map((name) => readPng(cli.path(name))));
  expect([Math.max(...local.at(320, 180)) > 50, merged.data.equals(local.data)]).toEqual([true, true]);
  expect(await readdir(cli.path('out'))).toHaveLength(500);
  expect(await depthsIn(cli.path('out'))).toEqual(Array.from({ length: 500 }, (_, i) => 1 + i));
  expect([await farm.storedFiles(), await hiddenIn(cli.folder)]).toEqual([[], []]);
  expect(await farm.withRedis((redis) => redis.keys('*job*'))).toEqual([]);
});

test('Ctrl+C stops the workers, the same command goes on, and a bad file fails only its own job', async ({
  cli,
  farm,
}) => {
  await cli.write({ ...boxes(150), 'models/broken.obj': 'v 0 0 0\nf 1 2 9\n' });
  await farm.addWorker();
  const words = 'convert models --each stl -o out';
  const first = farm.send(words);
  const finished = async () =>
    (await readdir(cli.path('.out.steps')).catch(() => [])).filter((name) => name.endsWith('.json')).length;
  await expect.poll(finished, { intervals: [10] }).toBeGreaterThan(2);
  first.child.kill('SIGINT');
  expect([await first.closed, first.text]).toEqual([130, expect.stringMatching(/out: it was cancelled/)]);
  await expect.poll(() => farm.withRedis((redis) => redis.llen('bull:tessera:wait'))).toBe(0);
  expect(farm.jobsDone).toBeLessThan(150);
  expect(await hiddenIn(cli.path('out'))).toEqual([]);
  const [before, stoppedMs] = [await finished(), Date.now()];

  const second = farm.send(words);
  expect(await second.closed).toBe(1);
  expect(second.text).toMatch(/Failed: .*broken\.obj: .*\ntessera: out: 1 of 151 models failed/);
  expect(await depthsIn(cli.path('out'))).toHaveLength(150);
  const written = await Promise.all((await readdir(cli.path('out'))).map((name) => stat(cli.path(`out/${name}`))));
  expect(written.filter(({ mtimeMs }) => mtimeMs < stoppedMs)).toHaveLength(before);
  // The job that was under way at the interruption may have run twice.
  expect(farm.jobsDone).toBeLessThanOrEqual(151);
  expect(await farm.storedFiles()).toEqual([]);
});

test('a fit whose worker dies goes on from its checkpoint on another', async ({ cli, farm }) => {
  skipUnlessAll();
  await cli.write(captureFiles('toy'));
  const first = await farm.addWorker();
  const fitting = farm.send('fit toy -o out.ply --steps 1000000 --budget 200 --sh-degree 0');
  const progress = () =>
    farm.withRedis(async (connection) => (await new Queue('tessera', { connection }).getActive())[0]?.progress);
  await expect.poll(progress, { timeout: 200_000 }).toMatchObject({ checkpoint: {} });
  await first.kill();
  await farm.addWorker({}, 'other-cache');
  await farm.workers[1].until(/Resuming toy from its checkpoint at step [1-9]/);
  fitting.child.kill('SIGINT');
  expect(await fitting.closed).toBe(130);
});

test('workers train the blocks of a site', async ({ cli, farm }) => {
  skipUnlessAll();
  await cli.write(captureFiles('toy'));
  await Promise.all([farm.addWorker(), farm.addWorker()]);
  const text = await farm.succeeds('fit toy -o out.ply --blocks 2 --steps 60 --holdout 4 --budget 400 --sh-degree 0');
  expect(Number(/([\d.]+) dB/.exec(text)[1])).toBeGreaterThan(16);
  expect([farm.jobsDone, await farm.storedFiles(), await hiddenIn(cli.folder)]).toEqual([5, [], []]);
});

test('a worker refuses jobs that name a path, an address or code, and its files need the token', async ({
  cli,
  farm,
}) => {
  await cli.write({ 'bust.obj': boxObj() });
  const waiting = farm.send('convert bust.obj -o bust.glb');
  await expect.poll(() => farm.storedFiles()).toHaveLength(1);
  const [flow, sha256] = (await farm.storedFiles())[0].split('.');
  const statusOf = async (path, token) =>
    (await fetch(farm.server + path, { headers: token ? { authorization: `Bearer ${token}` } : {} })).status;
  const own = `flows/${flow}/${sha256}`;
  expect([
    await statusOf(own),
    await statusOf(own, 'guess'),
    await statusOf(`blobs/${sha256}`),
    await statusOf(own, TOKEN),
  ]).toEqual([401, 401, 404, 200]);
  waiting.child.kill('SIGKILL');
  await farm.addWorker();

  const job = {
    version: 1,
    flow,
    step: 'convert',
    options: { name: 'a.stl' },
    attached: {},
    inputs: [{ name: 'a', files: [{ name: '../../a.obj', sha256 }] }],
  };
  const outcomes = await farm.withRedis(async (connection) => {
    const queue = new Queue('tessera', { connection });
    const changes = [
      {},
      { options: { name: cli.path('a.stl') } },
      { step: 'render', options: { camera: cli.path('bust.obj') } },
      { options: { name: 'a.stl', server: farm.server } },
      { step: '../commands/serve' },
      { inputs: [{ name: 'a', files: [{ name: 'a.obj', sha256: cli.path('bust.obj') }] }] },
      { script: 'process.exit()' },
      { version: 2 },
    ];
    const results = [];
    for (const change of changes) {
      const added = await queue.add('test', { ...job, ...change });
      await expect.poll(() => added.getState(), { intervals: [20] }).toMatch(/completed|failed/);
      const { returnvalue, failedReason } = await queue.getJob(added.id);
      results.push(returnvalue?.files[0].name ?? failedReason);
    }
    return results;
  });
  expect(outcomes).toEqual([
    'a.stl',
    ...[
      /must not hold a folder/,
      /unknown option --camera/,
      /unknown option --server/,
      /no such step/,
      /refused/,
      /refused/,
      /another version/,
    ].map((pattern) => expect.stringMatching(pattern)),
  ]);
  expect((await readdir(cli.folder, { recursive: true })).filter((name) => /(^|\/)a\.(obj|stl)$/.test(name))).toEqual(
    [],
  );

  // The job of the killed command was finished meanwhile, and the same command collects it.
  await farm.succeeds('convert bust.obj -o bust.glb');
  expect(farm.jobsDone).toBe(2);
  const send = `convert bust.obj -o x.glb --server ${farm.server}`;
  await cli.fails(`${send} --queue ${farm.env.TESSERA_QUEUE}`, 2, /^(?!.*long-secret).*TESSERA_QUEUE/);
  await cli.fails(send, 1, /store needs its token/, { ...farm.env, TESSERA_TOKEN: 'guess' });
  await cli.fails(send, 1, /^(?!.*guess).*another password/, {
    ...farm.env,
    TESSERA_QUEUE: farm.env.TESSERA_QUEUE.replace(PASSWORD, 'guess'),
  });
  await farm.queue.kill();
  await cli.fails(send, 1, /queue cannot be reached \(ECONNREFUSED\)/, farm.env);
});

test("the manual's way from nothing to two workers", async ({ cli }) => {
  test.skip(!VALKEY, 'needs TESSERA_TEST_VALKEY');
  const farm = new Farm(cli, await freePort(), await freePort());
  await cli.write({
    ...SCENE,
    ...boxes(2),
    'valkey.conf': `requirepass ${PASSWORD}\nbind 127.0.0.1\nappendonly yes\nport ${farm.queuePort}\n`,
  });
  const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', `req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem ${subject}`.split(' '), {
    cwd: cli.folder,
    stdio: 'ignore',
  });
  const exported = commandsAt('docs/reference/queue.md#from-nothing-to-two-workers', [
    ['queue.example.com:6379', `127.0.0.1:${farm.queuePort}`],
  ]);
  const env = {
    ...Object.fromEntries(exported.map((line) => line.slice('export '.length).split('='))),
    NODE_EXTRA_CA_CERTS: cli.path('cert.pem'),
  };
  const startAll = (lines, ready) => Promise.all(lines.map((line) => watched(cli.startShell(line, env)).until(ready)));
  const here = [['queue.example.com:8443', `127.0.0.1:${farm.storePort}`]];
  await startAll(
    commandsAt('docs/reference/queue.md#start-the-servers', [
      ['valkey-server', VALKEY],
      ['0.0.0.0 --port 8443', `127.0.0.1 --port ${farm.storePort}`],
    ]),
    /Ready to accept|https:/,
  );
  await startAll(
    [1, 2].flatMap(() => commandsAt('docs/reference/queue.md#start-the-workers', here)),
    /Taking jobs/,
  );
  await runSample(cli, 'docs/reference/queue.md#send-work', [...here, ['16384x9216 --jobs 8', '160x90 --jobs 2']], env);
  expect((await readPng(cli.path('poster.png'))).width).toBe(160);
  expect(await readdir(cli.path('converted'))).toEqual(['0.glb', '1.glb']);
});
