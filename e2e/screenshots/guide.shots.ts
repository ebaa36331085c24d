// The guide's pictures. Only generated inputs may appear in them, and the real ones that the README credits.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../manual/pages.ts';
import { expect, test } from '../page/fixtures.ts';
import type { Workbench } from '../page/workbench.ts';
import { assemblyFile, scanAndModelFiles } from './files.ts';

const WINDOW = { viewport: { width: 1280, height: 800 }, shaded: true };
const LIGHT = { ...WINDOW, colorScheme: 'light' } as const;
const PHONE = { viewport: { width: 390, height: 640 }, isMobile: true, hasTouch: true, shaded: true };

function inCorpus(path: string): string {
  test.skip(!process.env.TESSERA_CORPUS, 'needs TESSERA_CORPUS');
  return join(process.env.TESSERA_CORPUS, 'data', path);
}

const tab = (app: Workbench, name: string) => app.page.getByRole('tab', { name }).click();
const press = (app: Workbench, name: string) => app.page.getByRole('button', { name, exact: true }).click();

/** Saves the window as WebP, which Playwright's own screenshots do not offer. */
async function save(app: Workbench, name: string) {
  // Takes the pointer off the last control, so that no tooltip shows.
  await app.page.mouse.move(0, 0);
  await app.idle();
  await expect(app.page.getByRole('alert')).toHaveCount(0);
  const session = await app.page.context().newCDPSession(app.page);
  const { data } = await session.send('Page.captureScreenshot', { format: 'webp', quality: 82 });
  await writeFile(join(ROOT, 'docs/pictures', `${name}.webp`), data, 'base64');
}

async function openMaterialStudy(app: Workbench) {
  await app.button('Material study').click();
  await app.row().waitFor();
  await app.idle();
  await app.setCamera({ position: [2.2, 2, 3.2], target: [0, 0.6, 0] });
}

test('the empty page, the samples and the command palette', async ({ visit }) => {
  const app = await visit(WINDOW);
  await save(app, 'empty-page');
  await openMaterialStudy(app);
  await app.button('Shading').click();
  await app.page.getByText('UV checker').waitFor();
  await save(app, 'shading');
  await app.page.keyboard.press('Escape');
  await app.button('Find an action').click();
  await app.page.getByRole('dialog').getByRole('combobox').fill('view');
  await app.page.getByRole('dialog').getByRole('option').first().waitFor();
  await save(app, 'palette');
});

test('a capture is cropped, joined by a mesh, and sent', async ({ visit }) => {
  const app = await visit(WINDOW);
  const { page } = app;
  await app.drop(inCorpus('splats/playbot/2_0'));
  await page.evaluate(() => {
    tessera.rename(tessera.nodes()[0].id, 'playbot');
    tessera.setUnit('m');
  });
  await app.drop(inCorpus('mesh/large/carbon-sphere.glb'));
  await page.evaluate(async () => {
    const [robot, { id }] = tessera.nodes();
    tessera.transform(id, { position: [0.55, 0.3, 0.55], scale: [0.04, 0.04, 0.04] });
    tessera.setMaterial(id, { baseColor: [1, 0.77, 0.34], metallic: 1, roughness: 0.2 });
    tessera.setCamera({ position: [1.9, 1.15, 0.75], target: [0.1, 0.5, 0.15] });
    const { min, max } = tessera.nodes()[1].bounds;
    tessera.addMeasurement([min[2], max[2]].map((z) => ({ node: id, point: [min[0], max[1], z] })));
    tessera.select([id]);
    await tessera.idle();
    const note = tessera.addNote(
      { node: robot.id, point: [0.15, 0.95, 0] },
      'The head is clean once the floaters are gone.',
    );
    tessera.setNote(note, { title: 'The head', camera: tessera.camera() });
    tessera.select([id]);
  });
  await save(app, 'workbench');

  await app.row('playbot').click();
  await app.button('Edit splats').click();
  await page.evaluate(() => tessera.selectSplats({ shape: 'sphere', center: [0.15, 0.95, 0], radius: 0.25 }));
  await save(app, 'splat-tools');
  await page.evaluate(() => tessera.deselectSplats());
  await page.keyboard.press('q');

  await page.evaluate(() => {
    tessera.setVisible(tessera.nodes()[1].id, false);
    tessera.setPresentation({ title: 'Playbot' });
  });
  await press(app, 'Share');
  await app.button('View only').click();
  await expect(app.button('Create link')).toBeEnabled({ timeout: 600_000 });
  await save(app, 'share');
  await app.button('Create link').click();
  const url = await page.getByRole('textbox', { name: 'Link' }).inputValue({ timeout: 900_000 });
  const visitor = await visit({ ...PHONE, url });
  await visitor.button('Note 1').tap();
  await save(visitor, 'viewer');
});

test('an assembly is exploded, for a still', async ({ visit }) => {
  const app = await visit(LIGHT);
  const { page } = app;
  await app.drop(assemblyFile());
  await page.evaluate(() => {
    const [{ id }] = tessera.nodes();
    const colors = {
      Planet: [0.9, 0.3, 0.03],
      Sun: [0.9, 0.65, 0.1],
      Housing: [0.04, 0.18, 0.7],
      Nut: [0.06, 0.06, 0.07],
    };
    for (const [name, baseColor] of Object.entries(colors)) {
      const parts = tessera.parts(id).filter((part) => part.name.startsWith(name));
      tessera.setPartMaterial(
        id,
        parts.map((part) => part.id),
        { baseColor, roughness: 0.35 },
      );
    }
    tessera.setExplode(id, 1.2);
    tessera.setSettings({ edges: true });
    tessera.setCamera({ position: [165, 170, 215], target: [0, 25, 0] });
    // Selecting a part opens the tree.
    tessera.selectParts(id, [0]);
  });
  await app.row('Base').waitFor();
  await app.row('gearbox').click();
  await save(app, 'assembly');
  await page.evaluate(() => tessera.select([]));
  // Out from behind the panel.
  await app.setCamera({ position: [250, 190, 200], target: [65, 25, -50] });
  await app.button('Save a picture').click();
  await app.choose('Renderer', 'Path traced');
  await save(app, 'still');
});

test('a scan is checked, hollowed and exported', async ({ visit }) => {
  const app = await visit(WINDOW);
  await app.button('Ammonite scan').click();
  await app.row().click();
  await tab(app, 'Health');
  await app.button('Fix all').waitFor();
  await save(app, 'health');
  await press(app, 'Remesh');
  await app.idle();
  await app.type('Height, mm', 80);
  await app.page.getByRole('switch', { name: 'Hollow' }).check();
  await app.type('Wall, mm', 2);
  await press(app, 'Apply');
  await save(app, 'remesh');
  await press(app, 'Export');
  await app.button('3MF').click();

  await save(app, 'export');
});

test('a scan is compared with its model', async ({ visit }) => {
  const app = await visit(LIGHT);
  for (const path of scanAndModelFiles()) await app.drop(path);
  await tab(app, 'Compare');
  await app.button('Measure deviation').click();
  await app.idle();
  await app.type('Tolerance', 0.02);
  await save(app, 'deviation');
});

test('the spectrum of a view', async ({ visit }) => {
  const app = await visit(WINDOW);
  await openMaterialStudy(app);
  await tab(app, 'Spectrum');
  await save(app, 'spectrum');
});
