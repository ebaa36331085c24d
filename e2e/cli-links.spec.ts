import { createHash } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { deflateSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { boxObj } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { hideViewport } from './page/no-viewport.ts';

test.beforeEach(({ context }) => hideViewport(context));

const idle = (page) => page.evaluate(() => window.tessera.idle());
const names = (page) => page.evaluate(() => window.tessera.nodes().map(({ name }) => name));
const documentOf = (page) => page.evaluate(() => window.tessera.document());
const share = (page, options) => page.evaluate((options) => window.tessera.share(options), options);

const openText = (page, files) =>
  page.evaluate(
    (files) => window.tessera.open(Object.entries(files).map(([name, text]) => new File([text], name))),
    files,
  );

async function visit(page, address) {
  await page.goto(address);
  await idle(page);
  return page;
}

test('a link carries files, edits and camera to a clean browser, by the store once it is long', async ({
  cli,
  page,
  browser,
}) => {
  const { url } = await cli.serve('--token secret');
  const inCleanBrowser = async (link) => {
    const clean = await browser.newPage();
    const document = await documentOf(await visit(clean, link.replace('#', 'headless.html#')));
    await clean.close();
    return document;
  };
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await visit(page, `${url}headless.html`);
  const [id] = await openText(page, { 'box.obj': boxObj() });
  await page.evaluate((id) => window.tessera.transform(id, { position: [1, 2, 3] }), id);
  await page.evaluate(() => window.tessera.setCamera({ position: [7, 8, 9] }));
  await expect(share(page)).rejects.toThrow('needs a token');

  const short = await share(page, { token: 'secret' });
  expect(short).toMatchObject({
    link: expect.stringContaining(`${url}#scene=`),
    localOnly: true,
    uploadedBytes: boxObj().length,
  });
  expect(await inCleanBrowser(short.link)).toEqual(await documentOf(page));

  await openText(page, Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`${i}.obj`, boxObj([1, 1, i + 1])])));
  const long = await share(page, { token: 'secret' });
  expect(long.link).toMatch(/#stored=[0-9a-f]{64}$/);
  expect(await inCleanBrowser(long.link)).toEqual(await documentOf(page));
  expect(errors).toEqual([]);
});

test('a link pasted over work can be undone, and a reload keeps later edits', async ({ cli, page }) => {
  await cli.write({ 'theirs.obj': boxObj([2, 2, 2]) });
  const { url } = await cli.serve();
  const link = (await cli.succeeds(`share theirs.obj --server ${url}`)).stdout.trim();
  await openText(await visit(page, url), { 'mine.obj': boxObj() });

  expect(await names(await visit(page, link))).toEqual(['theirs.obj']);
  await page.evaluate(() => window.tessera.undo());
  expect(await names(page)).toEqual(['mine.obj']);
  await page.evaluate(() => window.tessera.redo());
  await page.evaluate(() => window.tessera.rename(window.tessera.nodes()[0].id, 'edited'));
  await idle(page);
  await page.reload();
  await idle(page);
  expect(await names(page)).toEqual(['edited']);
});

test('a link that cannot be opened gives an alert, and leaves the scene alone', async ({ cli, page }) => {
  await cli.write({ 'theirs.obj': boxObj([2, 2, 2]) });
  const { url } = await cli.serve();
  const link = (await cli.succeeds(`share theirs.obj --server ${url}`)).stdout.trim();
  await openText(await visit(page, url), { 'mine.obj': boxObj() });
  const refused = async (address, message) => {
    await visit(page, address);
    await expect(page.getByRole('alert').filter({ hasText: message })).toBeVisible();
    expect([await names(page), page.url()]).toEqual([['mine.obj'], url]);
  };
  const holding = (content) => `${url}#scene=${deflateSync(content).toString('base64url')}`;

  await refused(link.slice(0, -10), 'cut short');
  await refused(holding(`{"version": 99}`), 'newer Tessera');
  await refused(holding(Buffer.alloc(40 << 20, ' ')), '32 MiB');
  await refused(`${url}#stored=${'0'.repeat(64)}`, "does not have this link's scene");
  await cli.fails(['withdraw', link], 1, 'Only whoever made this link', { TESSERA_SECRET: 'another' });
  await cli.succeeds(['withdraw', link]);
  await refused(link, 'has withdrawn it');
});

test('a file that is altered or gone leaves a placeholder, which that file heals under any name', async ({
  cli,
  page,
}) => {
  const [gone, altered] = [boxObj([2, 2, 2]), boxObj([4, 4, 4])];
  await cli.write({ 'gone.obj': gone, 'altered.obj': altered, 'sound.obj': boxObj() });
  const { url } = await cli.serve();
  const link = (await cli.succeeds(`share gone.obj altered.obj sound.obj --server ${url}`)).stdout.trim();
  const stored = (content) => {
    const hash = createHash('sha256').update(content).digest('hex');
    return cli.path(`.tessera/blobs/${hash.slice(0, 2)}/${hash}`);
  };
  await rm(stored(gone));
  await writeFile(stored(altered), boxObj([3, 3, 3]));
  const sizes = () => page.evaluate(() => tessera.nodes().map(({ bounds, info }) => [bounds.max[0], info?.triangles]));

  await visit(page, link);
  await expect(page.getByRole('alert').filter({ hasText: /gone\.obj: .*404/ })).toBeVisible();
  await expect(page.getByRole('alert').filter({ hasText: /altered\.obj: .*SHA-256 differs/ })).toBeVisible();
  await expect(page.evaluate(() => tessera.render())).rejects.toThrow('gone.obj');
  await page.reload();
  await idle(page);
  expect(await sizes()).toEqual([
    [2, undefined],
    [4, undefined],
    [1, 12],
  ]);

  await openText(page, { 'renamed.obj': gone, 'altered.obj': altered });
  await idle(page);
  expect(await sizes()).toEqual([
    [2, 12],
    [4, 12],
    [1, 12],
  ]);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a file from a URL is not uploaded, and must still be the same when the link opens', async ({ cli, page }) => {
  const { url } = await cli.serve();
  const remote = `${url}remote/box.obj`;
  let body = boxObj();
  await page.route(remote, (route) => route.fulfill({ body }));
  const { link, uploadedBytes } = await share(await visit(page, `${url}headless.html?load=${remote}`));
  expect([uploadedBytes, link]).toEqual([0, expect.stringContaining(`${url}#scene=`)]);

  body = boxObj([9, 9, 9]);
  await visit(page, link);
  await expect(page.getByRole('alert')).toContainText('has changed');
  body = boxObj();
  await page.reload();
  await idle(page);
  expect(await page.evaluate(() => tessera.nodes())).toMatchObject([{ name: 'box.obj', info: { triangles: 12 } }]);
});
