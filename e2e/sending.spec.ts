import { readFile } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import { psnr } from '../src/geometry/pictures/psnr.ts';
import { boxObj, splatPly } from './cli/files.ts';
import { COARSE, expect, test } from './page/fixtures.ts';
import { staticHost } from './static-host.ts';

test.use(COARSE);

const rendered = ({ page }) =>
  page.evaluate(async () => [...(await tessera.render({ camera: 'viewport', width: 48, height: 32 })).pixels]);

test('a scene reaches others as a view-only link, a project file and a static site', async ({ visit }) => {
  const app = await visit();
  const files = { 'box.obj': [...Buffer.from(boxObj())], 'one.ply': [...splatPly([2, 0, 0], [0, 1, 0])] };
  await app.page.evaluate(async (given) => {
    const [box] = await tessera.open(
      Object.entries(given).map(([name, bytes]) => new File([Uint8Array.from(bytes)], name)),
    );
    tessera.rename(box, '<b>"box"</b>');
    tessera.transform(box, { position: [0, 1, 0] });
  }, files);
  const [picture, document] = [await rendered(app), await app.page.evaluate(() => tessera.document())];
  expect(new Set(picture).size).toBeGreaterThan(20);

  await app.button('Share').click();
  await app.button('View only').click();
  await app.button('Create link').click();
  const link = await app.page.getByRole('textbox', { name: 'Link' }).inputValue();
  await app.button('Embed').click();
  const snippet = await app.page.getByRole('textbox', { name: 'Embed code' }).inputValue();
  const blank = await app.page.context().newPage();
  const frame = await blank.evaluate((html) => {
    const { src, title } = new DOMParser().parseFromString(html, 'text/html').querySelector('iframe');
    return { src, title };
  }, snippet);
  await blank.close();
  expect(frame).toEqual({ src: link, title: '<b>"box"</b> and 1 more' });

  await test.step('view-only link', async () => {
    const viewer = await visit({ url: link });
    // Its splat is compressed.
    expect(psnr(await rendered(viewer), picture)).toBeGreaterThan(45);
    await expect(viewer.page.getByRole('heading', { level: 1 })).toHaveText(frame.title);
    await expect(viewer.page.getByRole('tree')).toHaveCount(0);
    await viewer.canvas.click();
    await viewer.page.keyboard.press('Delete');
    expect(await viewer.nodes()).toHaveLength(2);
    expect(await viewer.page.evaluate(() => indexedDB.databases())).toEqual([]);
    await viewer.page.close();
  });

  await test.step('project file', async () => {
    const path = await app.download('Project file');
    const other = await visit({ url: '/headless.html' });
    const open = (bytes) =>
      other.page.evaluate((given) => tessera.open([new File([Uint8Array.from(given)], 'a.tessera')]), [...bytes]);
    const bytes = await readFile(path);
    await expect(open(bytes.subarray(0, -30))).rejects.toThrow('a.tessera');
    await expect(
      open(Buffer.from(bytes.toString('latin1').replace('{"version":1', '{"version":9'), 'latin1')),
    ).rejects.toThrow('newer Tessera');
    await open(bytes);
    expect(await other.page.evaluate(() => tessera.document())).toEqual(document);

    await open(await readFile(new URL('../src/storage/fixtures/project-v1.tessera', import.meta.url)));
    expect(await other.nodes()).toMatchObject([
      { position: [0, 1, 0], info: { triangles: 12 } },
      { info: { splats: 1 } },
    ]);
  });

  await test.step('static site', async () => {
    const host = await staticHost(unzipSync(await readFile(await app.download('Static site'))));
    const site = await visit({ url: host.url });
    expect(psnr(await rendered(site), picture)).toBeGreaterThan(45);
    expect([await site.camera(), await site.page.title()]).toEqual([document.camera, frame.title]);
    await host.expectNoViolations(site.page);
    await site.page.close();
    await host.close();
  });

  await app.page.getByText('Withdraw a link').click();
  await app.button('Withdraw').click();
  await app.button('Withdraw for good').click();
  await expect(app.page.getByText('The link is withdrawn.')).toBeVisible();
  expect((await app.page.request.get(link)).status()).toBe(410);
});
