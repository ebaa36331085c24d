import { cp, mkdir, readdir, readFile, realpath, symlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { mergeTests } from '@playwright/test';
import { stepBall } from '../src/formats/cad/test-cad.ts';
import { boxObj, readPng } from './cli/files.ts';
import { addressOf, test as cliTest, type Cli } from './cli/fixtures.ts';
import { compilePrograms } from './install/programs.ts';
import { commandsAt } from './manual/commands.ts';
import { compressedGlb } from './manual/files.ts';
import { onSoftware, ROOT } from './manual/pages.ts';
import { expect, test as pageTest } from './page/fixtures.ts';
import { ballPly } from './page/scene-files.ts';
import { skipUnlessAll } from './slow.ts';

const test = mergeTests(cliTest, pageTest);

const [START, TEST] = commandsAt('README.md#tessera');
const [PACK, FROM_TARBALL, FROM_GIT, ...USES] = commandsAt(
  'README.md#install',
  onSoftware([
    ['1920x1080', '64x36'],
    ['256', '16'],
  ]),
);

/** npx must fail rather than fetch some other "tessera", should this one be missing. */
const NPM = { npm_config_yes: 'false', npm_config_prefer_offline: 'true', npm_config_audit: 'false' };

/** Copies the checkout to `tessera/`, unbuilt. Other tests are using the build in the checkout itself. */
async function copyCheckout(cli: Cli): Promise<void> {
  const ignored = (await readFile(join(ROOT, '.gitignore'), 'utf8')).replaceAll('/', '').split('\n');
  const filter = (path: string) => path === ROOT || ![...ignored, '.git'].includes(relative(ROOT, path));
  await cp(ROOT, cli.path('tessera'), { recursive: true, filter });
}

/** Spares the copy its `npm ci`. */
const lendPackages = async (cli: Cli) =>
  symlink(await realpath(join(ROOT, 'node_modules')), cli.path('tessera/node_modules'), 'junction');

/** Works the Tessera that is installed in `user/`, as the README says, and gives the address of its server. */
async function useInstalled(cli: Cli): Promise<string> {
  const inFolder = (line: string) => test.step(line, () => cli.shell(line, NPM, 'user'));
  const info = async (name: string) => JSON.parse((await inFolder(`npx tessera info ${name} --json`)).stdout);
  await cli.write({
    'user/scan.obj': boxObj(),
    'user/capture.ply': ballPly(),
    'user/ball.step': stepBall(),
    'user/small.glb': await compressedGlb(),
  });
  for (const line of USES.slice(0, -1)) await inFolder(line);

  const [red, green] = await readPng(cli.path('user/picture.png')).then(({ at, width, height }) =>
    at(width / 2, height / 2),
  );
  expect(red).toBeGreaterThan(green + 50);
  expect((await info('solid.3mf')).mesh).toMatchObject({ watertight: true, volume: expect.closeTo(6, 0) });
  // Their decoders' packages are not installed.
  expect(await info('capture.sog')).toMatchObject({ splats: 400 });
  expect(await info('small.glb')).toMatchObject({ triangles: 8, warnings: [] });
  expect((await info('ball.step')).mesh.watertight).toBe(true);

  await test.step('types', () => compilePrograms(cli, 'user'));
  return addressOf(cli.startShell(`${USES.at(-1)} --port 0`, NPM, 'user'));
}

async function expectWorkingPage(cli: Cli, visit, url: string): Promise<void> {
  const app = await visit({ url });
  const { page } = app;
  await app.drop(cli.path('user/scan.obj'));
  await expect(app.row('scan.obj')).toBeVisible();

  const library = await cli.shell(`node -p "require.resolve('tessera/fft')"`, {}, 'user');
  const paths = {
    'library.js': library.stdout.trim(),
    'fft.js': cli.path('user/fft.mjs'),
    'scripting.js': cli.path('user/scripting.mjs'),
  };
  for (const [name, path] of Object.entries(paths)) {
    await page.route(url + name, (route) => route.fulfill({ contentType: 'text/javascript', path }));
  }
  await page.addScriptTag({ type: 'importmap', content: '{"imports": {"tessera/fft": "./library.js"}}' });
  expect(await page.evaluate("import('./fft.js').then(({ result }) => result)")).toEqual([100, 8, 4, 8]);
  await page.evaluate("tessera.select([]), import('./scripting.js')");
  expect(await page.evaluate(() => tessera.selection())).toHaveLength(1);
  await page.close();
}

test('the tarball gives the app, the commands, tessera/fft and the types', async ({ cli, visit }) => {
  await copyCheckout(cli);
  await lendPackages(cli);
  await test.step(PACK, () => cli.shell(PACK, NPM, 'tessera'));
  await mkdir(cli.path('user'));
  await test.step(FROM_TARBALL, () => cli.shell(FROM_TARBALL, NPM, 'user'));
  const packed = await readdir(cli.path('user/node_modules/tessera'));
  expect(packed).toEqual(['CHANGELOG.md', 'LICENSE', 'README.md', 'bin', 'dist', 'docs', 'package.json']);
  await expectWorkingPage(cli, visit, await useInstalled(cli));
});

test('a git URL gives the same', async ({ cli, visit }) => {
  skipUnlessAll();
  test.slow();
  await copyCheckout(cli);
  const commit =
    '-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet --message Test';
  for (const words of ['init --quiet', 'add --all', commit]) await cli.shell(`git ${words}`, {}, 'tessera');
  await mkdir(cli.path('user'));
  await test.step(FROM_GIT, () => cli.shell(FROM_GIT.replace('/path/to/tessera', cli.path('tessera')), NPM, 'user'));
  await expectWorkingPage(cli, visit, await useInstalled(cli));
});

test('npm start builds a checkout and serves it', async ({ cli }) => {
  // The README's other command is the one that runs this test.
  expect(TEST).toBe('npm test');
  await copyCheckout(cli);
  await lendPackages(cli);
  const url = await addressOf(cli.startShell(`${START} --silent -- --port 0`, NPM, 'tessera'));
  expect(await (await fetch(url)).text()).toContain('<title>Tessera');
});
