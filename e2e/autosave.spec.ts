import { readFileSync } from 'node:fs';
import { chromium, expect, test as base } from '@playwright/test';
import { PNG } from 'pngjs';
import { testLaunchOptions } from '../src/cli/chrome.ts';
import { findChrome } from '../src/cli/find-chrome.js';
import { boxObj } from '../src/workbench/test-files.ts';
import { skipUnlessAll } from './slow.ts';
import { hideViewport } from './page/no-viewport.ts';

// Playwright's own contexts keep storage in memory, which behaves differently for blobs and for quota.
const test = base.extend({
  context: async ({ baseURL, serviceWorkers }, provide, { outputDir }) => {
    const options = { ...testLaunchOptions(), baseURL, serviceWorkers, viewport: { width: 900, height: 560 } };
    // The headless shell installs no apps.
    options.executablePath = findChrome({ whole: serviceWorkers === 'allow' });
    const context = await chromium.launchPersistentContext(`${outputDir}/profile`, options);
    // Offline, it must also find all that drawing takes.
    if (serviceWorkers === 'block') await hideViewport(context);
    await provide(context);
    await context.close();
  },
});

async function settled(page) {
  await page.waitForFunction(() => window.tessera);
  await page.evaluate(() => tessera.idle());
  return page;
}

async function newTab(context, address = '/') {
  const page = await context.newPage();
  await page.goto(address);
  return settled(page);
}

const reload = (page) => page.reload().then(() => settled(page));
const names = (page) => page.evaluate(() => tessera.nodes().map(({ name }) => name));
const documentOf = (page) => page.evaluate(() => tessera.document());

async function open(page, name, text = boxObj()) {
  await page.evaluate(([path, text]) => tessera.open([new File([text], path)]), [name, text]);
  await settled(page);
}

test('each tab keeps its own scene through reloads, and a closed tab’s scene comes back', async ({ context }) => {
  const first = await newTab(context);
  await open(first, 'first.obj');
  await first.evaluate(() => {
    tessera.transform(tessera.nodes()[0].id, { position: [1, 2, 3] });
    tessera.setCamera({ position: [9, 8, 7] });
    return tessera.idle();
  });
  const saved = await documentOf(first);

  const second = await newTab(context);
  expect(await names(second)).toEqual([]);
  await open(second, 'second.obj', boxObj([1, 2, 3]));
  expect(await documentOf(await reload(first))).toEqual(saved);
  expect(await names(await reload(second))).toEqual(['second.obj']);

  // A window that a page opens copies its sessionStorage, as a duplicated tab does.
  const [copy] = await Promise.all([context.waitForEvent('page'), first.evaluate(() => void window.open('/'))]);
  expect(await documentOf(await settled(copy))).toEqual(saved);
  await copy.evaluate(() => tessera.rename(tessera.nodes()[0].id, 'copy'));
  await settled(copy);
  expect(await documentOf(await reload(first))).toEqual(saved);

  await copy.close();
  const claimedScenes = async () =>
    (await navigator.locks.query()).held.filter(({ name }) => name.startsWith('tessera.scene/')).length;
  await expect.poll(() => first.evaluate(claimedScenes)).toBe(2);
  const third = await newTab(context);
  expect(await names(third)).toEqual(['copy']);
  await third.evaluate(() => tessera.newScene().then(tessera.idle));
  expect(await names(await reload(third))).toEqual([]);
  await expect(third.getByRole('alert')).toHaveCount(0);
});

test('a full disk is reported, the last save stays whole, and saving resumes', async ({ context, baseURL }) => {
  const page = await context.newPage();
  const browser = await context.newCDPSession(page);
  await browser.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL).origin, quotaSize: 1_000_000 });
  await page.goto('/');
  await open(await settled(page), 'small.obj');
  const large = boxObj() + '# a long comment\n'.repeat(200_000);
  await open(page, 'large.obj', large);
  await expect(page.getByRole('alert')).toContainText('storage is full');
  expect(await names(await reload(page))).toEqual(['small.obj']);

  await open(page, 'large.obj', large);
  await expect(page.getByRole('alert')).toContainText('storage is full');
  await page.evaluate(() => tessera.undo());
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a scene saved by a newer version is refused and left alone', async ({ context }) => {
  const page = await newTab(context);
  await open(page, 'old.obj');
  const storedVersions = (raiseTo) =>
    page.evaluate(async (version) => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const store = (await done(indexedDB.open('tessera'))).transaction('scenes', 'readwrite').objectStore('scenes');
      const [first] = await done(store.getAll());
      if (version) store.put({ ...first, document: { version } });
      return (await done(store.getAll())).map(({ document }) => document.version).sort((a, b) => a - b);
    }, raiseTo);
  await storedVersions(99);
  await expect((await reload(page)).getByRole('alert')).toContainText('newer Tessera');
  await open(page, 'new.obj');
  expect(await storedVersions()).toEqual([3, 99]);
});

test('a tab that is killed in the middle of a save comes back at its last finished edit', async ({ context }) => {
  const page = await newTab(context);
  await open(page, 'first.obj');
  const saved = await documentOf(page);
  // The new file and the new document have both been handed to the database when the page stops.
  await page.evaluate(() => {
    const put = Reflect.get(IDBObjectStore.prototype, 'put');
    IDBObjectStore.prototype.put = function (value, key) {
      const request = put.call(this, value, key);
      if (value.document?.nodes.length !== 2) return request;
      request.addEventListener('success', () => {
        console.log('saving');
        for (;;);
      });
      return request;
    };
  });
  const saving = page.waitForEvent('console', (message) => message.text() === 'saving');
  await page.evaluate((text) => void tessera.open([new File([text], 'second.obj')]), boxObj([3, 2, 1]));
  await saving;
  const { processInfo } = await (await context.browser().newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const crashed = page.waitForEvent('crash');
  for (const { type, id } of processInfo) if (type === 'renderer') process.kill(id, 'SIGKILL');
  await crashed;

  const next = await newTab(context);
  expect(await documentOf(next)).toEqual(saved);
  await expect(next.getByRole('alert')).toHaveCount(0);
});

test('earlier scenes are listed, open again, and can be deleted', async ({ context }) => {
  const page = await newTab(context);
  for (const [index, name] of ['first.obj', 'second.obj', 'third.obj'].entries()) {
    await page.evaluate(() => tessera.newScene());
    await open(page, name, boxObj([1, 1, index + 1]));
  }
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Recent scenes' }).click();
  const rows = page.getByRole('dialog').getByRole('listitem');
  await expect(rows).toHaveText([/third.*Open here/, /second/, /first/]);
  await rows.nth(1).getByRole('button', { name: 'Delete' }).click();
  await rows.nth(1).getByRole('button', { name: 'Delete for good' }).click();
  await expect(rows).toHaveCount(2);
  await rows.nth(1).getByRole('button', { name: 'Open' }).click();
  expect(await names(await settled(page))).toEqual(['first.obj']);

  await page.evaluate(() => (tessera.rename(tessera.nodes()[0].id, 'renamed'), tessera.idle()));
  const listed = await page.evaluate(() => tessera.recentScenes());
  expect(listed.map(({ title, open }) => [title, open])).toEqual([
    ['renamed', 'here'],
    ['third.obj', false],
  ]);
});

test('a scene whose only object was deleted comes back after a reload, and going back loses nothing', async ({
  context,
}) => {
  const page = await newTab(context);
  // The object is gone again before its first save has ended.
  await page.evaluate(async (text) => {
    const [id] = await tessera.open([new File([text], 'only.obj')]);
    tessera.transform(id, { position: [1, 2, 3] });
    tessera.delete([id]);
    await tessera.idle();
  }, boxObj());
  await expect((await reload(page)).getByText('Earlier, this scene held “only.obj”.')).toBeVisible();
  expect(await page.evaluate(() => tessera.recentScenes())).toMatchObject([
    { title: 'Empty since “only.obj” was removed' },
  ]);

  await open(page, 'later.obj', boxObj([1, 2, 3]));
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Earlier states' }).click();
  const row = page.getByRole('dialog').getByRole('listitem').first();
  await expect(row).toHaveText(/Before “only.obj” was removed.*Brings back “only.obj”. Takes away “later.obj”./);
  await row.getByRole('button', { name: 'Go back' }).click();
  await reload(await settled(page));
  expect(await page.evaluate(() => tessera.nodes())).toMatchObject([
    { name: 'only.obj', position: [1, 2, 3], info: { triangles: 12 } },
  ]);

  await page.evaluate(async () => tessera.goBackTo((await tessera.earlierStates())[0].id));
  expect(await names(await settled(page))).toEqual(['later.obj']);
  await page.evaluate(() => tessera.deleteEarlierStates());
  expect(await page.evaluate(() => tessera.recentScenes())).toMatchObject([
    { states: 0, bytes: boxObj([1, 2, 3]).length },
  ]);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

// Commit c2dd726 wrote the first fixture. The second is that scene after its objects were deleted one by one.
for (const layout of [1, 2]) {
  test(`an autosave of layout ${layout} opens whole, with its masks, note and side files`, async ({ context }) => {
    const read = (version) => JSON.parse(readFileSync(`src/storage/fixtures/autosave-v${version}.json`, 'utf8'));
    const [{ document, savedAt }] = read(1).scenes;
    await context.clock.setSystemTime(savedAt + 86_400_000);
    const planter = await newTab(context);
    await planter.evaluate(async ({ scenes, blobs }) => {
      const database = await new Promise(
        (resolve) => (indexedDB.open('tessera').onsuccess = ({ target }) => resolve(target.result)),
      );
      const transaction = database.transaction(['scenes', 'blobs'], 'readwrite');
      for (const scene of scenes) transaction.objectStore('scenes').put(scene);
      for (const [key, text] of Object.entries(blobs))
        transaction
          .objectStore('blobs')
          .put(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]), key);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    }, read(layout));

    const page = await newTab(context);
    if (layout === 2) await page.evaluate(async () => tessera.goBackTo((await tessera.earlierStates()).at(-1).id));
    const { nodes, notes, savedViews } = document;
    expect(await documentOf(await settled(page))).toMatchObject({ nodes, notes, savedViews });
    const [splats, card] = await page.evaluate(() => tessera.nodes());
    expect(card).toMatchObject({ info: { textures: ['card.png'], warnings: [] }, bounds: { max: [6, 3, 0] } });
    await page.evaluate((id) => tessera.select([id]), splats.id);
    expect(await page.evaluate(() => tessera.splatCounts())).toMatchObject({ splats: 634, deleted: 698, hidden: 68 });
    await expect(page.getByRole('alert')).toHaveCount(0);
  });
}

function textured(count: number): Record<string, string> {
  const each = Array.from({ length: count }, (_, i) => i);
  const png = (i) =>
    PNG.sync.write(Object.assign(new PNG({ width: 1, height: 1 }), { data: Buffer.of(i, i >> 8, 0, 255) }));
  return {
    'model.obj': `mtllib model.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n${each.map((i) => `usemtl ${i}\nf 1/1 2/1 3/1\n`).join('')}`,
    'model.mtl': each.map((i) => `newmtl ${i}\nmap_Kd ${i}.png\n`).join(''),
    ...Object.fromEntries(each.map((i) => [`${i}.png`, png(i).toString('latin1')])),
  };
}

const parts = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`${i}.obj`, boxObj([1, 1, i + 1])]));

for (const [kind, count] of [
  ['textures', 200],
  ['textures', 2000],
  ['objects', 200],
  ['objects', 2000],
] as const) {
  test(`${count} ${kind} survive a reload and a project file`, async ({ context }) => {
    if (count > 200 || kind === 'objects') skipUnlessAll();
    const page = await newTab(context);
    const found = async () => {
      const nodes = await (await settled(page)).evaluate(() => tessera.nodes());
      await expect(page.getByRole('alert')).toHaveCount(0);
      return kind === 'objects' ? nodes.map(({ name }) => name) : nodes[0].info.textures;
    };
    const files = kind === 'objects' ? parts(count) : textured(count);
    const expected = Object.keys(files).filter((name) => /^\d/.test(name));
    await page.evaluate((given) => {
      const bytes = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
      return tessera.open(Object.entries(given).map(([name, text]) => new File([bytes(text)], name)));
    }, files);
    expect(await found()).toEqual(expected);
    await reload(page);
    expect(await found()).toEqual(expected);
    await page.evaluate(async () => {
      const project = await tessera.saveProject();
      // In a fresh page none of the files is at hand, so each is unpacked and hashed.
      await (await caches.open('test')).put('/project', new Response(project));
      await tessera.newScene();
      await tessera.idle();
    });
    await (
      await reload(page)
    ).evaluate(async () => tessera.open([new File([await (await caches.match('/project')).blob()], 'many.tessera')]));
    expect(await found()).toEqual(expected);
  });
}

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('it can be installed, and starts offline with its scene', async ({ context }) => {
    const page = await newTab(context);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const session = await context.newCDPSession(page);
    expect(await session.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
    await open(page, 'before.obj');

    await session.send('Network.clearBrowserCache');
    await context.setOffline(true);
    expect(await names(await reload(page))).toEqual(['before.obj']);
    await expect(page.evaluate(() => fetch('store.json'))).rejects.toThrow('Failed to fetch');
    // An export needs a worker, and code that the page has not loaded before.
    expect(await page.evaluate(async () => (await tessera.export(tessera.nodes()[0].id, 'stl')).size)).toBe(684);
    await expect(page.getByRole('alert')).toHaveCount(0);
  });
});
