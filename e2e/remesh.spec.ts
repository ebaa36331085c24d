import { expect, test } from './page/fixtures.ts';
import { ballFile, boxObj, cubeFile, write } from './page/scene-files.ts';

const summary = async (app) => (await app.nodes()).map(({ name, visible }) => `${name}${visible ? '' : ', hidden'}`);

async function type(app, name: string, value: number) {
  const box = app.page.getByRole('dialog').getByRole('textbox', { name });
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
  expect(solid.recipe).toMatchObject({ operation: 'remesh', source: id, parameters: { mode: 'solid' } });
  const row = (name) => page.getByRole('row', { name }).getByRole('cell');
  await expect(row('Open edges')).toHaveText(['4', '0']);
  await expect(row('Watertight')).toHaveText(['No', 'Yes']);

  await app.button('Shell').click();
  await type(app, 'Resolution', 40);
  await type(app, 'Thickness', 3);
  await page.getByRole('dialog').getByRole('combobox', { name: 'Triangles' }).selectOption('At most 1,000');
  await app.button('Apply').click();
  await app.idle();
  expect(await summary(app)).toEqual(['open.obj, hidden', 'open (remeshed)']);
  const [, shell] = await app.nodes();
  expect(shell.recipe.parameters).toEqual({ mode: 'shell', resolution: 40, thickness: 3, faces: 1000 });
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

test('a cancelled or refused run leaves the scene and the memory as they were', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(cubeFile(), ballFile());
  await app.row('ball').click();
  await app.button('Remesh').click();
  await expect(page.getByRole('dialog')).toContainText('Select a mesh');
  await page.keyboard.press('Escape');
  const before = await app.nodes();

  await app.row('cube').click();
  await app.button('Remesh').click();
  await expect(page.getByRole('progressbar')).toBeVisible();
  await app.button('Cancel').click();
  await app.idle();
  await expect(page.getByRole('alert')).toHaveCount(0);

  const { id } = await app.node('ball.ply');
  const refused = page.evaluate((id) => window.tessera.remesh(id), id);
  await expect(refused).rejects.toThrow('ball.ply: it has no triangles to remesh');
  expect(await app.nodes()).toEqual(before);
  const { owners } = await page.evaluate(() => window.tessera.memory());
  expect(owners.map(({ owner }) => owner)).not.toContain('remesh');
});
