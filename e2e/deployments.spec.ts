import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test, type BrowserContext, type Page } from '@playwright/test';
import { unzipSync } from 'fflate';
import { writeAppFiles } from '../scripts/build/app-files.ts';
import { boxObj } from '../src/workbench/test-files.ts';
import { hideViewport } from './page/no-viewport.ts';
import { builtApp, staticHost } from './static-host.ts';

test.use({ serviceWorkers: 'allow', viewport: { width: 900, height: 560 } });

/** How a hashed name ends. */
const HASH = /-[\w-]{8}\.\w+/g;

/** The built app as another build: each hashed name ends in `edition`, and the build's last step is run again. */
async function writeBuild(edition: string) {
  const built = builtApp();
  const endings = new Set(Object.keys(built).flatMap((path) => (path.startsWith('assets/') && path.match(HASH)) || []));
  const renamed = (text: string) =>
    text.replace(HASH, (ending) => (endings.has(ending) ? ending.replace('.', `-${edition}.`) : ending));
  const folder = test.info().outputPath(edition);
  for (const [path, bytes] of Object.entries(built)) {
    if (['viewer-files.json', 'service-worker.js'].includes(path)) continue;
    const isText = /\.(js|css|html)$/.test(path);
    const content = isText ? renamed(String(bytes)).replace(/<meta name="tessera-build".*?>/, '') : bytes;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, renamed(path)), content);
  }
  await writeAppFiles(folder);
  return builtApp(folder);
}

const builds = {};
const anotherBuild = (edition: string) => (builds[edition] ??= writeBuild(edition));

async function deployingHost(context: BrowserContext) {
  await hideViewport(context);
  const files = {};
  const host = await staticHost(files);
  return {
    ...host,
    files,
    /** As most hosts do, it deletes the files of the build before. */
    async deploy(edition: string) {
      const build = await anotherBuild(edition);
      for (const path of Object.keys(files)) delete files[path];
      Object.assign(files, build);
    },
    async newTab() {
      const page = await context.newPage();
      await page.goto(host.url);
      await isKept(page);
      return page;
    },
  };
}

/** Waits until the tab's own build is kept, and its worker has taken over. */
const isKept = (page: Page) =>
  expect
    .poll(() =>
      page.evaluate(async () => {
        const script = document.querySelector<HTMLScriptElement>('script[src]').src;
        const { installing, waiting } = await navigator.serviceWorker.ready;
        return Boolean((await caches.match(script)) && navigator.serviceWorker.controller && !installing && !waiting);
      }),
    )
    .toBe(true);

/** Caches are freed when a tab loads, and a tab that has just closed may still count then. So this sends a load's message again. */
const keptEditions = (page: Page) =>
  page.evaluate(async () => {
    navigator.serviceWorker.controller.postMessage('');
    const editions = [];
    for (const cacheName of await caches.keys()) {
      const index = await (await caches.match('index.html', { cacheName }))?.text();
      editions.push(/assets\/[^"]*-(\w+)\.js/.exec(index)?.[1]);
    }
    return editions;
  });

async function expectToWork(page: Page, edition: string) {
  const { stlBytes, project, link, site } = await page.evaluate(async (text) => {
    const [id] = await tessera.open([new File([text], 'box.obj')]);
    const siteAsUrl = (file) =>
      new Promise<string>((resolve) => {
        const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result as string) });
        reader.readAsDataURL(file);
      });
    return {
      stlBytes: (await tessera.export(id, 'stl')).size,
      project: (await tessera.saveProject()).name,
      link: (await tessera.share()).link,
      site: await siteAsUrl(await tessera.saveSite()),
    };
  }, boxObj());
  expect([stlBytes, project, link]).toEqual([
    84 + 12 * 50,
    expect.stringMatching(/\.tessera$/),
    expect.stringContaining('#scene='),
  ]);

  const entries = unzipSync(Buffer.from(site.slice(site.indexOf(',') + 1), 'base64'));
  const textOf = (path: string) => new TextDecoder().decode(entries[path]);
  const needed = [...(textOf('index.html') + textOf('viewer.js')).match(/assets\/[\w.-]+/g), 'scene.json'];
  expect(needed.filter((path) => !entries[path])).toEqual([]);
  expect(needed.find((path) => path.startsWith('assets/') && !path.includes(`-${edition}.`))).toBeUndefined();
}

test('open tabs work through any number of deployments, and builds that no tab needs are freed', async ({
  context,
}) => {
  const host = await deployingHost(context);
  await host.deploy('one');
  const first = await host.newTab();
  await host.deploy('two');
  const second = await host.newTab();
  await host.deploy('three');
  await (await host.newTab()).close();
  await host.deploy('four');
  const fourth = await host.newTab();
  await host.deploy('five');
  // The browser would look for it by itself at some time after the last load.
  await fourth.evaluate(async () => void (await navigator.serviceWorker.ready).update());
  await expect.poll(() => keptEditions(fourth)).toEqual(['one', 'two', 'four', 'five']);

  await expectToWork(second, 'two');
  await expectToWork(first, 'one');

  await Promise.all([first, second, fourth].map((page) => page.close()));
  const fifth = await host.newTab();
  await expect.poll(() => keptEditions(fifth)).toEqual(['five']);
  await host.close();
});

test('a tab that was reloaded by force works after a deployment', async ({ context }) => {
  const host = await deployingHost(context);
  await host.deploy('one');
  const page = await host.newTab();
  const session = await context.newCDPSession(page);
  await Promise.all([page.waitForEvent('load'), session.send('Page.reload', { ignoreCache: true })]);
  await isKept(page);
  await host.deploy('two');
  await expectToWork(page, 'one');
  await host.close();
});

test('a deployment that is half done is not kept as a build', async ({ context }) => {
  const host = await deployingHost(context);
  await host.deploy('one');
  const page = await host.newTab();
  Object.assign(host.files, { ...(await anotherBuild('two')), 'index.html': host.files['index.html'] });
  const outcome = await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing;
    await new Promise((resolve) => worker.addEventListener('statechange', resolve));
    return worker.state;
  });
  expect(outcome).toBe('redundant');
  await host.close();
});
