import { PNG } from 'pngjs';
import { compressedGlb, sampleFile } from './manual/files.ts';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';
import { builtApp, staticHost } from './static-host.ts';

// The page draws nothing here, which is quicker. manual-scripts.spec.ts draws, bakes and records on such a host.
test('on a static host, under a path and the strict policy, the decoders and the panels work', async ({ visit }) => {
  const host = await staticHost({ ...builtApp(), 'a.glb': await compressedGlb(), 'b.ply': await sampleFile('b.ply') });
  const app = await visit({ url: `${host.url}?load=a.glb&load=b.ply`, before: hideCanvases, serviceWorkers: 'allow' });
  const { page } = app;

  await test.step('Draco, KTX2, and WebP both ways', async () => {
    await page.evaluate(async () => tessera.open([await tessera.export(tessera.nodes()[1].id, 'sog')]));
    expect((await app.nodes()).map(({ info }) => info)).toMatchObject([
      { triangles: 8, warnings: [] },
      { splats: 400 },
      { splats: 400 },
    ]);
    const texture = await page.evaluate(async () => {
      const file = await tessera.exportTexture({ node: tessera.nodes()[0].id, index: 0 });
      return [...new Uint8Array(await file.arrayBuffer())];
    });
    const { width, data } = PNG.sync.read(Buffer.from(texture));
    expect([width, ...data.subarray(12, 20)]).toEqual([8, 255, 0, 0, 255, 0, 0, 255, 255]);
  });

  await test.step('panels', async () => {
    await app.row('a.glb').click();
    // Only Tweakpane's own styles lay its rows out.
    await expect(page.locator('.tp-lblv').first()).toHaveCSS('display', 'flex');
    for (const name of ['View', 'Health', 'Fit', 'Stats', 'Benchmark']) {
      await page.getByRole(name === 'Benchmark' ? 'button' : 'tab', { name }).click();
      await expect(page.getByRole('tabpanel', { name })).toContainText(/\w/);
    }
  });

  await test.step('licences', async () => {
    await page.keyboard.press('?');
    const [list] = await Promise.all([
      page.waitForEvent('popup'),
      page.getByRole('link', { name: 'Licences' }).click(),
    ]);
    await list.waitForLoadState();
    const text = await list.locator('body').textContent();
    // Of the page, a worker, the command line, a font, and WebAssembly that a package carries.
    for (const name of ['react', '@aws-sdk/client-s3', '@fontsource-variable/inter', 'libwebp,', 'Basis']) {
      expect(text).toContain(`\n${name} `);
    }
    expect(text).toContain('Mozilla Public License');
  });

  expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).scope)).toBe(host.url);
  await host.expectNoViolations(page);
  await host.close();
});
