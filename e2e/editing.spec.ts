import AxeBuilder from '@axe-core/playwright';
import * as bounds from '../src/geometry/maths/bounds.ts';
import { moved } from '../src/controls/screen.ts';
import { expect, test } from './page/fixtures.ts';
import { ballFile, boxObj, cubeFile, write } from './page/scene-files.ts';

const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));
const boxFile = (name, x) => write(name, boxObj([x - 0.5, -0.5, -0.5], [x + 0.5, 0.5, 0.5]));
const documentOf = (app) => app.page.evaluate(() => window.tessera.document());

async function press(app, ...keys) {
  for (const key of keys) await app.page.keyboard.press(key);
}

/** The list, with a dot for each level of nesting. */
const outline = (app) =>
  app.row().evaluateAll((rows) => rows.map((row) => '.'.repeat(row.ariaLevel - 1) + row.ariaLabel).join(' '));

test('objects are grouped, moved together, locked and duplicated, by pointer and by keys', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(boxFile('a.obj', -1), boxFile('b.obj', 1), boxFile('c.obj', 3));
  await app.setCamera({ position: [0, 0, 12], target: [0, 0, 0] });
  await app.idle();
  await page.mouse.click(...(await app.centreOf('a.obj')));
  await page.keyboard.down('Shift');
  await page.mouse.click(...(await app.pointOf([1.2, -0.3, 0.5])));
  await page.keyboard.up('Shift');
  await app.idle();
  await press(app, 'ControlOrMeta+g', 'e', 'Shift+S');
  await expect.poll(() => outline(app)).toBe('Group 1 .a.obj .b.obj c.obj');
  // A little more than a quarter turn, which snaps to one.
  await app.drag(moved(await app.pointOf([0, 0, 0]), [1, 1], 50), [-5, -104]);
  expect(bounds.center((await app.node('b.obj')).bounds)).toEqual(near([0, 1, 0], 6));
  await press(app, 'g');
  await app.idle();
  expect((await app.node('a.obj')).bounds.min[1]).toBeCloseTo(0, 6);

  await app.row('c.obj').dragTo(app.row('a.obj'), { targetPosition: { x: 60, y: 28 } });
  await expect.poll(() => outline(app)).toBe('Group 1 .a.obj .c.obj .b.obj');
  await page.getByRole('tree').focus();
  await press(app, 'Alt+ArrowLeft', 'Alt+ArrowUp');
  await expect.poll(() => outline(app)).toBe('c.obj Group 1 .a.obj .b.obj');
  await press(app, 'Alt+ArrowRight', 'l', 'Delete');
  await expect(page.getByRole('alert')).toContainText('c.obj is locked');
  await press(app, 'l', 'ArrowLeft', 'ArrowLeft', 'Shift+F10');
  await page.getByRole('menuitem', { name: 'Duplicate' }).click();
  await expect.poll(() => outline(app)).toBe('Group 1 Group 1 copy .a.obj .b.obj .c.obj');
  await expect(page.getByRole('tree')).toBeFocused();

  await page.mouse.click(...(await app.pointOf([3, 0, 0.5])), { button: 'right' });
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(page.getByRole('textbox', { name: 'Name' })).toBeFocused();
  await press(app, 'z', 'Enter');
  await expect(app.row('z')).toBeVisible();

  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByRole('option', { name: 'Open 3 files' }).click();
  expect(await documentOf(app)).toMatchObject({ groups: [], nodes: [{ position: [0, 0, 0] }, {}, {}] });
  await press(app, 'End');
  expect(await app.nodes()).toHaveLength(6);
});

test('the keyboard measures, notes and cuts, and axe finds nothing serious on the way', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  const audit = async (part?: string) => {
    await app.idle();
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    const { violations } = await (part ? axe.include(part) : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  };
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await audit();
  await app.drop(cubeFile(), ballFile());
  await page.getByRole('combobox', { name: 'Scene unit' }).selectOption('cm');
  await app.canvas.focus();
  await press(app, '1', '5', 'm');
  await expect(page.getByText('Click the first point')).toBeVisible();
  await press(app, 'Enter');
  await expect(page.getByText('Click the second point')).toBeVisible();
  await press(app, '2', 'Enter');
  await expect(app.row('Distance 2 cm')).toBeVisible();
  await press(app, 'n');
  await expect(page.getByText('Click a surface')).toBeVisible();
  await press(app, 'Shift+ArrowLeft', 'Enter');
  await page.getByRole('textbox', { name: 'Text of the note' }).fill('<b>Check</b> this');
  await press(app, 'Enter', 'Escape', 'Shift+V');
  await expect(page.getByRole('note')).toHaveText('<b>Check</b> this');
  await expect(app.canvas).toBeFocused();
  await audit();

  await app.row('cube.obj').click();
  const before = await app.button('Note 1').boundingBox();
  await page.getByRole('textbox', { name: 'Scale X' }).fill('1.5');
  await press(app, 'Enter');
  await expect(app.row('Distance 3 cm')).toBeVisible();
  await expect.poll(async () => (await app.button('Note 1').boundingBox()).x).toBeLessThan(before.x - 5);
  await page.getByRole('combobox', { name: 'Preset' }).selectOption('Gold');
  expect((await app.node('cube.obj')).material).toMatchObject({ metallic: 1 });
  await page.emulateMedia({ colorScheme: 'light' });
  await audit('#inspector-panel');

  for (const name of ['Spot light', 'Section plane']) {
    await app.button('Add').press('Enter');
    await page.getByRole('menuitem', { name }).press('Enter');
    await expect(page.getByRole('tabpanel', { name: 'Object' })).toContainText(name);
    await audit('#inspector-panel');
  }
  await page.getByRole('textbox', { name: 'Cut away' }).fill('25');
  await press(app, 'Enter');
  expect((await documentOf(app)).sections).toMatchObject([{ point: near([0, 0, -0.75]), normal: [0, 0, -1] }]);
  const { width, height } = await app.canvas.boundingBox();
  const pickedDepth = async () =>
    (await page.evaluate(([x, y]) => window.tessera.pick(x, y), [width / 2 + 90, height / 2 + 90])).point[2];
  expect(await pickedDepth()).toBeCloseTo(-0.75, 3);
  await page.getByRole('switch', { name: 'Cap meshes' }).uncheck();
  expect(await pickedDepth()).toBeCloseTo(1.5, 3);

  for (const name of ['History', 'Cameras']) {
    await page.getByRole('tab', { name }).press('Enter');
    await expect(page.getByRole('tabpanel', { name })).toContainText('View 1');
    await audit('#tree-panel');
  }
  for (const name of ['Make a video', 'Save a picture', 'Export']) {
    await app.button(name).press('Enter');
    await expect(page.getByRole('dialog', { name }).getByRole('button').last()).toBeVisible();
    await audit('[role=dialog]');
    await press(app, 'Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
  for (const [key, role] of [
    ['Shift+F10', 'menu'],
    ['?', 'dialog'],
  ] as const) {
    await press(app, key);
    await expect(page.getByRole(role)).toBeVisible();
    await audit(`[role=${role}]`);
    await press(app, 'Escape');
    await expect(page.getByRole(role)).toBeHidden();
  }
});
