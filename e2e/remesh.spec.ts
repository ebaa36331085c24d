import { readFile } from 'node:fs/promises';
import { COARSE, expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';
import { ballFile, boxObj, cubeFile, write } from './page/scene-files.ts';
import { skipUnlessAll } from './slow.ts';

const summary = async (app) => (await app.nodes()).map(({ name, visible }) => `${name}${visible ? '' : ', hidden'}`);

const panel = ({ page }) => page.getByRole('tabpanel', { name: 'Remesh' });

async function type(app, name: string, value: number) {
  const box = panel(app).getByRole('textbox', { name });
  await box.fill(String(value));
  await box.press('Enter');
}

test('one press repairs a mesh in place; Apply replaces the result, and each undoes in a step', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(write('open.obj', boxObj([0, 0, 0], [4, 0.5, 0.5]).replace(/f .*\n$/, '')));
  const [{ id }] = await app.nodes();
  await page.evaluate((id) => window.tessera.transform(id, { position: [1, 2, 3], scale: [2, 1, 1] }), id);
  const [source] = await app.nodes();

  await app.button('Remesh').click();
  await app.idle();
  expect(await summary(app)).toEqual(['open.obj, hidden', 'open (remeshed)']);
  const [, solid] = await app.nodes();
  expect(solid).toMatchObject({ position: source.position, rotation: source.rotation, scale: source.scale });
  expect(solid.recipe).toMatchObject({ operation: 'remesh', source: id, parameters: { mode: 'solid', merge: true } });
  const row = (name) => page.getByRole('row', { name }).getByRole('cell');
  await expect(row('Open edges')).toHaveText(['4', '0']);
  await expect(row('Watertight')).toHaveText(['No', 'Yes']);

  await app.button('Shell').click();
  await type(app, 'Size, mm', 43);
  await type(app, 'Resolution', 40);
  await type(app, 'Thickness', 3);
  await panel(app).getByRole('combobox', { name: 'Faces' }).selectOption('At most 1,000');
  await app.button('Apply').click();
  await app.idle();
  expect(await summary(app)).toEqual(['open.obj, hidden', 'open (remeshed)']);
  const [, shell] = await app.nodes();
  expect(shell.recipe.parameters).toEqual({ mode: 'shell', size: 43, resolution: 40, thickness: '3mm', faces: 1000 });
  expect(shell.info.bounds.min[0]).toBeCloseTo(-0.15, 2);
  await expect(row('Triangles')).toHaveText(['10', shell.info.triangles.toLocaleString('en')]);

  // Opening the panel on a result shows it, and starts nothing.
  await page.keyboard.press('Escape');
  await app.button('Remesh').click();
  await expect(row('Watertight')).toHaveText(['No', 'Yes']);
  await app.idle();
  expect((await app.nodes())[1].id).toBe(shell.id);

  await page.keyboard.press('Escape');
  await app.button('Undo').click();
  expect((await app.nodes()).map((node) => node.id)).toEqual([id, solid.id]);
  await app.button('Undo').click();
  expect(await summary(app)).toEqual(['open.obj']);
});

test('a dragged slider shows the solid at once, and letting go is one undo step', async ({ visit }) => {
  const app = await visit(COARSE);
  const { page } = app;
  await app.drop(write('tower.obj', boxObj([0, 0, 0], [1, 4, 1])));
  const [{ id }] = await app.nodes();
  const { node } = await page.evaluate((id) => window.tessera.remesh(id, { resolution: 16, size: 80 }), id);
  await app.row('(remeshed)').click();
  await app.button('Remesh').click();
  await app.idle();
  const viewport = () =>
    page.getByRole('img', { name: 'Viewport' }).or(page.getByLabel('Viewport')).first().screenshot();
  const whole = await viewport();

  const row = panel(app).locator('.tp-lblv', { hasText: 'Cut base' });
  const track = await row.locator('.tp-sldv_t').boundingBox();
  await page.mouse.move(track.x + 2, track.y + track.height / 2);
  await page.mouse.down();
  await page.mouse.move(track.x + track.width / 2, track.y + track.height / 2);
  await app.idle();
  await expect(panel(app).getByRole('status')).toContainText('Preview at resolution 16');
  expect((await viewport()).equals(whole)).toBe(false);
  expect((await app.nodes()).at(-1).id).toBe(node);

  await page.mouse.up();
  await app.idle();
  const cut = (await app.nodes()).at(-1);
  expect(cut.info.bounds.min[1]).toBeGreaterThan(1);
  await app.button('Export').click();
  expect(Math.max(...sizeOfStl(await readFile(await app.download('Download STL'))))).toBeCloseTo(80, 3);
  await page.keyboard.press('Escape');
  await app.button('Undo').click();
  expect((await app.nodes()).at(-1).id).toBe(node);
  const { owners } = await page.evaluate(() => window.tessera.memory());
  expect(owners.map(({ owner }) => owner)).not.toContain('remesh');
});

test('a run that loses its device ends on the next, and its result outlives the tab', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  await app.page.evaluate(() => {
    const createBuffer = Reflect.get(GPUDevice.prototype, 'createBuffer');
    GPUDevice.prototype.createBuffer = function (descriptor) {
      if (descriptor.label === 'brick map') {
        GPUDevice.prototype.createBuffer = createBuffer;
        this.destroy();
      }
      return createBuffer.call(this, descriptor);
    };
  });
  await app.drop(cubeFile());
  const { after } = await app.page.evaluate(() =>
    window.tessera.remesh(window.tessera.nodes()[0].id, { resolution: 8 }),
  );
  await app.idle();
  await app.page.reload();
  await expect(app.row('(remeshed)')).toBeVisible();
  await app.idle();
  expect((await app.nodes()).at(-1).info.triangles).toBe(after.triangles);
});

test('settings belong to their object, and end with its scene', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;
  const bar = (name: string) => write(name, boxObj([0, 0, 0], [8, 1, 1]));
  const remesh = async (name: string) => {
    await app.row(name).click();
    await app.button('Remesh').click();
    await app.idle();
    return (await app.nodes()).at(-1).recipe.parameters;
  };
  const cutAndLimit = async () => {
    await type(app, 'Resolution', 64);
    await app.choose('Faces', 'At most 1,000');
    await type(app, 'Cut base', 0.25);
    await app.button('Apply').click();
    await app.idle();
    await page.keyboard.press('Escape');
  };
  await app.drop(bar('first.obj'), bar('second.obj'));
  const project = await page.evaluateHandle(() => window.tessera.saveProject());
  const defaults = await remesh('first.obj');
  await cutAndLimit();
  const chosen = (await app.nodes()).at(-1).recipe.parameters;
  expect(chosen).toMatchObject({ resolution: 64, faces: 1000, cut: '0.25mm' });

  expect(await remesh('second.obj')).toEqual(defaults);
  await page.keyboard.press('Escape');
  await app.row('first (remeshed)').click();
  await app.button('Remesh').click();
  await app.button('Apply').click();
  await app.idle();
  expect((await app.nodes()).at(-1).recipe.parameters).toEqual(chosen);

  // The project's objects have the same ids as before.
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  await project.evaluate((file) => window.tessera.open([file]));
  expect(await remesh('first.obj')).toEqual(defaults);
});

/** The width, depth and height of a binary STL. */
function sizeOfStl(bytes: Buffer): number[] {
  return [0, 1, 2].map((axis) => {
    const values = Array.from({ length: 3 * bytes.readUInt32LE(80) }, (_, corner) =>
      bytes.readFloatLE(96 + 50 * Math.floor(corner / 3) + 12 * (corner % 3) + 4 * axis),
    );
    return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  });
}

test('a typed print size holds for later results, and no export setting passes to another object', async ({
  visit,
}) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;
  await app.drop(write('tower.obj', boxObj([0, 0, 0], [1, 4, 1])), cubeFile());
  const { id } = await app.node('tower.obj');
  const openExport = async (node: string) => {
    await page.keyboard.press('Escape');
    await page.evaluate((chosen) => window.tessera.select([chosen]), node);
    await app.button('Export').click();
  };
  const printed = async (node: string) => {
    await openExport(node);
    return sizeOfStl(await readFile(await app.download('Download STL')));
  };
  const remesh = async (source: string, settings: object) =>
    (
      await page.evaluate(
        ([node, given]) => window.tessera.remesh(node, { resolution: 16, ...given }),
        [source, settings],
      )
    ).node;

  await openExport(await remesh(id, {}));
  await app.type('Size, mm Z', 80);
  const shell = await remesh(id, { mode: 'shell', thickness: 3 });
  expect((await printed(shell))[2]).toBeCloseTo(80, 3);
  await expect(page.getByRole('textbox', { name: 'Size, mm Z' })).toHaveValue('80');
  const again = await remesh(shell, { cut: 0.25 });
  const [width, depth, height] = await printed(again);
  expect(height).toBeCloseTo(80, 3);

  // Laid on its side, it is the same print.
  await page.evaluate(
    (node) => window.tessera.transform(node, { rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] }),
    again,
  );
  expect(await printed(again)).toEqual([80, depth, width].map((mm) => expect.closeTo(mm, 3)));

  await app.button('GLB').click();
  await app.choose('Geometry', 'Compressed by Draco');
  const cube = (await app.node('cube.obj')).id;
  await openExport(cube);
  await expect(page.getByRole('combobox', { name: 'Geometry' })).toHaveValue('exact');
  await app.button('STL').click();
  // It has no unit and would be 2 mm long, so it starts at the size that Health and Print suggest.
  expect(await printed(cube)).toEqual([100, 100, 100]);
  await expect(page.getByText('The file has no unit')).toBeVisible();
  await page.getByRole('button', { name: 'mm', exact: true }).click();
  expect(await printed(cube)).toEqual([2, 2, 2]);
});

test('a cancelled or refused run leaves the scene and the memory as they were', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(cubeFile(), ballFile());
  const before = await app.nodes();

  await app.row('cube').click();
  await app.button('Remesh').click();
  await expect(page.getByRole('progressbar')).toBeVisible();
  await app.button('Cancel').click();
  await app.idle();
  await expect(page.getByRole('alert')).toHaveCount(0);

  const { id } = await app.node('ball.ply');
  const refused = page.evaluate((id) => window.tessera.remesh(id, { resolution: 2048 }), id);
  await expect(refused).rejects.toThrow(/ball\.ply: resolution 2048 needs more than .* the largest that fits is/);
  expect(await app.nodes()).toEqual(before);
  const { owners } = await page.evaluate(() => window.tessera.memory());
  expect(owners.map(({ owner }) => owner)).not.toContain('remesh');
});

test('remeshes the selected objects into one, then drops a picked part and cuts a base', async ({ visit }) => {
  skipUnlessAll();
  const app = await visit({ viewport: { width: 1100, height: 600 } });
  const { page } = app;
  const cubes = ['a', 'b', 'c'].map((name) => write(`${name}.obj`, boxObj([0, 0, 0], [1, 1, 1])));
  await app.drop(...cubes);
  await page.evaluate(() => {
    const [a, b, c] = window.tessera.nodes();
    // The first lies on its side, so its file's down is not the scene's.
    window.tessera.transform(a.id, { position: [0, 0, 0], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] });
    window.tessera.transform(b.id, { position: [0, 9, 0] });
    window.tessera.transform(c.id, { position: [-8, 0, 0], scale: [0.5, 0.5, 0.5] });
  });
  const selected = page.getByRole('treeitem', { selected: true });
  await app.row('a.obj').click();
  await app.row('c.obj').click({ modifiers: ['Shift'] });
  await expect(selected).toHaveCount(3);
  await app.row('b.obj').click({ modifiers: ['ControlOrMeta'] });
  await expect(selected).toHaveText(['a.obj', 'c.obj']);

  await app.button('Remesh').click();
  await app.idle();
  const result = async () => (await app.nodes()).at(-1);
  expect((await app.nodes()).map(({ visible }) => visible)).toEqual([false, true, false, true]);
  expect((await result()).bounds.min[0]).toBeCloseTo(-8, 1);
  await expect(page.getByLabel('Estimate')).toContainText(/Voxel0\.781 mmTriangles.+GPU memory≈ /);

  await page.getByText('More settings').click();
  await app.button('Pick').click();
  await app.setCamera({ position: [-7, 0.25, 4], target: [-7, 0.25, 0] });
  await app.idle();
  await page.mouse.click(...(await app.pointOf([-7.75, 0.25, 0.5])));
  await expect(app.button('Restore 1')).toBeVisible();
  expect((await result()).bounds.min[0]).toBeCloseTo(-1, 1);

  await page.getByLabel('Cut base').fill('25');
  await page.keyboard.press('Enter');
  await app.button('Apply').click();
  await app.idle();
  const { min, max } = (await result()).bounds;
  expect([...min, ...max]).toEqual([-1, 0.25, 0, 0, 1, 1].map((value) => expect.closeTo(value, 1)));
  expect(await app.nodes()).toHaveLength(4);
});
