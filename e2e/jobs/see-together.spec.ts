import { basename, resolve } from 'node:path';
import { PNG } from 'pngjs';
import * as bounds from '../../src/geometry/maths/bounds.ts';
import * as vec3 from '../../src/geometry/maths/vec3.ts';
import { direction, moved } from '../../src/controls/screen.ts';
import { expect, test } from '../page/fixtures.ts';
import { changedPixels, difference, middlePatch } from '../page/pixels.ts';
import { ballFile, bustFile, hallFile } from '../page/scene-files.ts';
import type { Workbench } from '../page/workbench.ts';
import { skipUnlessAll } from '../slow.ts';

async function expectFramed(app: Workbench) {
  const { x, y, width, height } = await app.canvas.boundingBox();
  const all = (await app.nodes()).map((node) => node.bounds).reduce(bounds.union);
  const corners = await Promise.all(bounds.corners(all).map((corner) => app.pointOf(corner)));
  const reach = Math.max(
    ...corners.flatMap(([across, down]) =>
      [(across - x) / width, (down - y) / height].map((share) => Math.abs(2 * share - 1)),
    ),
  );
  expect(reach).toBeGreaterThan(0.7);
  expect(reach).toBeLessThan(1);
}

/** From `position`, the middle of the picture shows `front` as it looks alone, though `back` is there too. */
async function expectHides(app: Workbench, front, back, position, target) {
  await app.setCamera({ position, target, fieldOfViewDegrees: 12 });
  const patchOf = async (...shown) => {
    const show = (ids) => window.tessera.nodes().forEach(({ id }) => window.tessera.setVisible(id, ids.includes(id)));
    await app.page.evaluate(
      show,
      shown.map((node) => node.id),
    );
    return middlePatch(await app.picture());
  };
  const [nothing, onlyBack, onlyFront, both] = [
    await patchOf(),
    await patchOf(back),
    await patchOf(front),
    await patchOf(front, back),
  ];
  expect(difference(onlyBack, nothing), `${back.name} is in the line of sight`).toBeGreaterThan(8);
  expect(difference(both, onlyBack), `${front.name} changes the picture`).toBeGreaterThan(8);
  expect(difference(both, onlyFront), `${front.name} hides ${back.name}`).toBeLessThan(2);
}

async function doTheJob(visit, paths: string[]) {
  const [splatName, bustName, hallName] = paths.map((path) => basename(path));
  const app: Workbench = await visit();
  const { page } = app;

  await test.step('drop three files', async () => {
    await app.drop(...paths);
    await expect(app.row()).toHaveCount(3);
    for (const name of [splatName, bustName, hallName]) await expect(app.row(name)).toBeVisible();
    await expectFramed(app);
  });

  await test.step('one click stands the bust up', async () => {
    const [width, depth, height] = bounds.size((await app.node(bustName)).bounds);
    await app.row(bustName).click();
    await app.button('+Z up').click();
    const size = bounds.size((await app.node(bustName)).bounds);
    expect(size).toEqual([width, height, depth].map((side) => expect.closeTo(side, 3)));
    expect(size[1]).toBeGreaterThan(400);
  });

  await test.step('one click fits it', async () => {
    await page.getByRole('status').filter({ hasText: bustName }).getByRole('button', { name: 'Fit to scene' }).click();
    const [bust, hall] = [await app.node(bustName), await app.node(hallName)];
    expect(bounds.longestSide(bust.bounds)).toBeLessThan(bounds.longestSide(hall.bounds));
    expect(bounds.longestSide(bust.bounds)).toBeGreaterThan(bounds.longestSide(hall.bounds) / 10);
    await expectFramed(app);
    await page.keyboard.press('Escape');
  });

  await test.step('they hide one another', async () => {
    const framed = await app.camera();
    const [splats, bust, hall] = await Promise.all([splatName, bustName, hallName].map((name) => app.node(name)));
    const centre = bounds.center(splats.bounds);
    const toBust = vec3.subtract(bounds.center(bust.bounds), centre);
    const from = (way, distance) => vec3.add(centre, vec3.scale(vec3.normalize(way), distance));
    const close = 1.5 * bounds.longestSide(splats.bounds);
    await expectHides(app, splats, bust, from(toBust, -close), centre);
    await expectHides(app, bust, splats, from(toBust, 1.6 * vec3.length(toBust)), centre);
    await expectHides(app, splats, hall, from([1, 0.3, 0], close), centre);
    await expectHides(app, hall, splats, from([0, 0.2, 1], bounds.longestSide(hall.bounds)), centre);
    await expectHides(app, bust, hall, vec3.add(bounds.center(bust.bounds), toBust), bounds.center(bust.bounds));
    await app.row(splatName).getByRole('button', { name: 'Show' }).click();
    await app.setCamera(framed);
  });

  await test.step('click the bust and drag it by the gizmo, in one undo step', async () => {
    // In so small a window, an offer that is left would cover it.
    while ((await app.button('Dismiss').count()) > 0) await app.button('Dismiss').first().click();
    await app.idle();
    const centre = await app.centreOf(bustName);
    await page.mouse.click(...centre);
    await expect(app.row(bustName)).toHaveAttribute('aria-selected', 'true');
    const before = await app.node(bustName);
    const alongX = direction(centre, await app.pointOf(vec3.add(bounds.center(before.bounds), [0.1, 0, 0])));
    await app.drag(moved(centre, alongX, 45), moved([0, 0], alongX, -20));
    const { position } = await app.node(bustName);
    expect(position[0]).toBeLessThan(before.position[0]);
    expect(position.slice(1)).toEqual(before.position.slice(1));
    await app.button('Undo').click();
    expect((await app.node(bustName)).position).toEqual(before.position);
    await app.button('Redo').click();
    expect((await app.node(bustName)).position).toEqual(position);
  });

  await test.step('remesh it', async () => {
    const source = await app.node(bustName);
    await app.button('Remesh').click();
    await app.idle();
    await expect(app.row('(remeshed)')).toHaveAttribute('aria-selected', 'true');
    const result = (await app.nodes()).at(-1);
    // The page merges flat regions, so a box comes back as its 12 triangles.
    if (source.info.triangles === 12) expect(result.info.triangles).toBe(12);
    else expect(result.info.triangles).toBeGreaterThan(1000);
    expect(result.id).not.toBe(source.id);
    const tolerance = bounds.longestSide(source.bounds) / 20;
    for (const end of ['min', 'max'])
      expect(vec3.distance(result.bounds[end], source.bounds[end])).toBeLessThan(tolerance);
    expect((await app.node(bustName)).visible).toBe(false);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step('see the spectrum', async () => {
    await page.getByRole('tab', { name: 'Spectrum' }).click();
    await expect(page.getByRole('tabpanel', { name: 'Spectrum' })).toContainText(/\d+ × \d+ px/);
    await app.idle();
    const spectrum = PNG.sync.read(await page.getByRole('img', { name: 'Log modulus' }).screenshot());
    expect(new Set(middlePatch(spectrum, 48)).size).toBeGreaterThan(40);
    await app.button('Collapse the dock').click();
  });

  await test.step('share it, and open the link in a clean browser', async () => {
    await app.drag(moved(await app.centreOf(hallName), [0, -1], 140), [25, 10]);
    await page.keyboard.press('Escape');
    const picture = await app.picture();
    await app.button('Share').click();
    await app.button('Create link').click();
    const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
    await expect(page.getByRole('dialog')).toContainText('only works on this machine');

    const guest: Workbench = await visit({ url: link });
    expect(await guest.nodes()).toEqual((await app.nodes()).filter(({ visible }) => visible));
    expect(await guest.camera()).toEqual(await app.camera());
    expect(changedPixels(await guest.picture(), picture)).toBe(0);
    await expect(guest.page.getByRole('alert')).toHaveCount(0);
  });
  await expect(page.getByRole('alert')).toHaveCount(0);
}

test('the whole job, on generated files', async ({ visit }) => {
  await doTheJob(visit, [ballFile(), bustFile(), await hallFile()]);
});

test('the whole job, on a real capture, scan and building', async ({ visit }) => {
  skipUnlessAll();
  const corpus = process.env.TESSERA_CORPUS;
  test.skip(!corpus, 'TESSERA_CORPUS is not set');
  test.slow();
  const files = ['splats/skull.sog', 'mesh/scans/nefertiti.obj', 'mesh/architecture/sponza_cd.glb'];
  await doTheJob(
    visit,
    files.map((file) => resolve(corpus, 'data', file)),
  );
});
