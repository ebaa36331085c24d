import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { zipSync } from 'fflate';
import { writeSplatPly } from '../src/formats/ply/write-splats.ts';
import { boxObj } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { blockOf, grid } from './jobs/files.ts';
import { fromLink, fromZip, secretsIn, storedSplats, storeFiles, strays } from './sharing/decode.ts';
import { builtApp, staticHost } from './static-host.ts';

/** A floor of 20 x 20 splats, 0.2 apart. A box of side 2 at the origin holds 100 of them. */
const FLOOR = grid(20, (column, row) => ({
  at: [0.2 * column - 1.9001, 0.0123 * Math.sin(column + row), 0.2 * row - 1.9002].map(Math.fround),
  sigma: 0.1,
  dc: [column / 10 - 1, row / 10 - 1, 0],
}));
const INSIDE = FLOOR.filter(({ at }) => at.every((value) => Math.abs(value) < 1)).flatMap(({ at }) => at);
const CROP = { shape: 'box', center: [0, 0, 0], size: [2, 2, 2] };

const room = async () => (await writeSplatPly({ count: 400, shDegree: 0, blocks: [blockOf(FLOOR)] })).bytes();
const PHOTO = readFileSync(new URL('../src/formats/picture/fixtures/tagged.jpg', import.meta.url));

const open = (page, files) =>
  page.evaluate(
    (given) => tessera.open(given.map(([path, bytes]) => ({ path, blob: new Blob([Uint8Array.from(bytes)]) }))),
    Object.entries(files).map(([path, content]) => [path, [...Buffer.from(content)]]),
  );

async function visit(page, address) {
  await page.goto(address);
  await page.evaluate(() => Promise.resolve(window.tesseraReady).then(() => tessera.idle()));
}

async function saved(page, call, options) {
  const dataUrl = await page.evaluate(
    async ([name, given]) => {
      const reader = new FileReader();
      reader.readAsDataURL(await tessera[name](given));
      return new Promise((resolve) => reader.addEventListener('load', () => resolve(reader.result)));
    },
    [call, options],
  );
  return fromZip(Buffer.from(dataUrl.split(',')[1], 'base64'));
}

const sorted = (positions) =>
  Array.from({ length: positions.length / 3 }, (_, i) => positions.slice(3 * i, 3 * i + 3)).sort(
    (a, b) => Math.round(100 * (a[0] - b[0])) || a[2] - b[2],
  );

test('nothing that is made for someone else holds a planted secret', async ({ cli, page }) => {
  const { url } = await cli.serve();
  const remote = { 'part.obj?token=SECRETtoken': boxObj([3, 1, 1]), 'far.ply': Buffer.from(await room()) };
  await page.route(`${url}remote/**`, (route) =>
    route.fulfill({ body: remote[route.request().url().split('/').at(-1)] }),
  );
  await visit(page, `${url}headless.html`);
  await open(page, {
    'room.ply': await room(),
    'SECREThidden.obj': boxObj([5, 5, 5]),
    'job.zip': zipSync({ 'model.obj': Buffer.from(boxObj([1, 1, 4])), 'invoice.txt': Buffer.from('SECRETinvoice') }),
    'SECRETfolder/card.obj': 'mtllib card.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n',
    'SECRETfolder/card.mtl': 'newmtl m\nmap_Kd C:\\Users\\SECRETpath\\photo.jpg\n',
    'SECRETfolder/photo.jpg': PHOTO,
  });
  await page.evaluate(
    async ([addresses, crop]) => {
      await tessera.open(addresses);
      const id = (name) => tessera.nodes().find((node) => node.name === name).id;
      const hidden = id('SECREThidden.obj');
      tessera.addNote({ node: hidden, point: [0, 0, 0] }, 'SECRETnote');
      tessera.addNote({ node: id('room.ply'), point: [0, 0, 0] }, 'The door');
      tessera.group([hidden], 'SECRETgroup');
      tessera.setVisible(hidden, false);
      await tessera.cropSplats(crop, { nodes: [id('room.ply')] });
      await tessera.selectSplats(crop, { nodes: [id('far.ply')] });
      await tessera.invertSplatSelection({ nodes: [id('far.ply')] });
      await tessera.deleteSplats({ nodes: [id('far.ply')] });
    },
    [Object.keys(remote).map((name) => `${url}remote/${name}`), CROP],
  );
  const before = await page.evaluate(() => tessera.document());

  const linked = async (options) => {
    const { link } = await page.evaluate((given) => tessera.share(given), options);
    const received = fromLink(link, await storeFiles(cli.path('.tessera')));
    const guest = await page.context().browser().newPage();
    await visit(guest, link.replace('#', 'headless.html#'));
    const restored = await guest.evaluate(async (isViewOnly) => {
      if (!isViewOnly) await tessera.restoreSplats();
      return (await tessera.splatCounts()).splats;
    }, options.viewOnly);
    await guest.close();
    await page.evaluate((made) => tessera.withdraw(made), link);
    return { ...received, restored };
  };
  const forms = {
    'editable link': { make: () => linked({}), entry: 'splats.ply', digits: 30 },
    'view-only link': { make: () => linked({ viewOnly: true }), entry: 'lod-meta.json', digits: 3 },
    'project file': { make: () => saved(page, 'shareProject'), entry: 'splats.ply', digits: 30 },
    site: { make: () => saved(page, 'saveSite'), entry: 'lod-meta.json', digits: 3 },
  };
  for (const [name, { make, entry, digits }] of Object.entries(forms)) {
    await test.step(name, async () => {
      const received = await make();
      expect([await secretsIn(received), strays(received), received.restored ?? 200]).toEqual([[], [], 200]);
      const { nodes, notes, assets } = received.document;
      expect(nodes.map((node) => node.name).sort()).toEqual(['card.obj', 'far.ply', 'job.zip', 'part.obj', 'room.ply']);
      expect([notes.map(({ text }) => text), Object.values(assets).filter((asset) => asset.url)]).toEqual([
        ['The door'],
        [],
      ]);
      for (const capture of ['room.ply', 'far.ply']) {
        const splats = await storedSplats(received, capture);
        expect(splats.entry).toBe(entry);
        expect(sorted(splats.positions).flat()).toEqual(
          sorted(INSIDE)
            .flat()
            .map((value) => expect.closeTo(value, digits)),
        );
      }
    });
  }

  await test.step('the checkbox adds hidden objects and deleted splats, and nothing else', async () => {
    const received = await saved(page, 'shareProject', { includeHidden: true });
    expect(await secretsIn(received)).toEqual(['SECRETgroup', 'SECREThidden', 'SECRETnote']);
    expect((await storedSplats(received, 'room.ply')).positions).toHaveLength(3 * 400);
    await expect(page.evaluate(() => tessera.share({ viewOnly: true, includeHidden: true }))).rejects.toThrow(
      'Only an editable copy',
    );
  });

  await test.step("the author's scene and own project file keep everything", async () => {
    expect(await page.evaluate(() => tessera.document())).toEqual(before);
    const all = ['folder', 'group', 'hidden', 'invoice', 'note', 'path', 'token'].map((word) => `SECRET${word}`);
    expect(await secretsIn(await saved(page, 'saveProject'))).toEqual(expect.arrayContaining(['GPS', ...all]));
  });

  await test.step('the command line', async () => {
    await cli.write({
      'SECRETfolder/a.zip': zipSync({
        'model.obj': Buffer.from(boxObj()),
        'invoice.txt': Buffer.from('SECRETinvoice'),
      }),
      'SECRETfolder/b.obj': boxObj([2, 2, 2], '# /home/SECRETpath/b.blend\nmtllib b.mtl'),
      'SECRETfolder/b.mtl': 'newmtl m\nmap_Kd /home/SECRETpath/photo.jpg\n',
      'SECRETfolder/photo.jpg': PHOTO,
    });
    for (const form of ['', '--view-only']) {
      const link = (
        await cli.succeeds(`share SECRETfolder --server ${url} ${form}`, { CHROME_PATH: '/none' })
      ).stdout.trim();
      const received = fromLink(link, await storeFiles(cli.path('.tessera')));
      expect([received.document.nodes.length, await secretsIn(received), strays(received)]).toEqual([2, [], []]);
      await cli.succeeds(`withdraw ${link}`);
    }
  });
});

test('a SOG loses its deleted splats and keeps the others to the bit, and shrunk splats travel as SOG', async ({
  cli,
  page,
}) => {
  const { url } = await cli.serve();
  await visit(page, `${url}headless.html`);
  await open(page, { 'room.ply': await room() });
  await page.evaluate(async (crop) => {
    const [{ id }] = tessera.nodes();
    const [sog] = await tessera.open([await tessera.export(id, 'sog', { keepCoordinates: true })]);
    await tessera.cropSplats(crop, { nodes: [sog] });
    await tessera.shrink(id, { keep: 0.25, steps: 0 });
  }, CROP);
  const [own, editable] = [await saved(page, 'saveProject'), await saved(page, 'shareProject')];
  const [whole, thinned] = [await storedSplats(own, 'room.sog'), await storedSplats(editable, 'room.sog')];
  const isInside = (splat) => whole.positions.slice(3 * splat, 3 * splat + 3).every((value) => Math.abs(value) < 1);
  expect(thinned.opacities).toHaveLength(100);
  for (const [column, width] of Object.entries({ positions: 3, logScales: 3, rotations: 4, opacities: 1, dc: 3 }))
    expect(thinned[column]).toEqual(whole[column].filter((_, at) => isInside(Math.floor(at / width))));

  const { link } = await page.evaluate(() => tessera.share({ viewOnly: true }));
  const viewed = await storedSplats(fromLink(link, await storeFiles(cli.path('.tessera'))), 'room (shrunk)');
  expect([viewed.entry, viewed.opacities.length]).toEqual(['lod-meta.json', 100]);
  expect(await storedSplats(editable, 'room (shrunk)')).toEqual(await storedSplats(own, 'room (shrunk)'));
});

test('without a store, an edited file from an address travels in the link, or as a site if it is too large', async ({
  page,
}) => {
  const noise = grid(80, (column, row) => ({
    at: [Math.sin(column * row), Math.cos(column + row * row), Math.sin(row - column ** 2)],
    sigma: 0.1,
    dc: [Math.sin(7 * column * row), 0, 0],
  }));
  const large = await (await writeSplatPly({ count: noise.length, shDegree: 0, blocks: [blockOf(noise)] })).bytes();
  const host = await staticHost({ ...builtApp(), 'room.ply': await room(), 'large.ply': large });
  await visit(page, `${host.url}headless.html?load=room.ply`);
  await page.evaluate((crop) => tessera.cropSplats(crop), CROP);
  const received = fromLink((await page.evaluate(() => tessera.share())).link);
  expect(JSON.stringify(received.document)).not.toContain(host.url);
  expect((await storedSplats(received, 'room.ply')).positions).toEqual(INSIDE);

  await visit(page, `${host.url}headless.html?load=large.ply`);
  await page.evaluate((crop) => tessera.cropSplats({ ...crop, size: [1.99, 2, 2] }), CROP);
  await expect(page.evaluate(() => tessera.share())).rejects.toThrow('There is no share store');
  await host.close();
});
