import { boxObj } from './cli/files.ts';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';
import { fromLink } from './sharing/decode.ts';

test('the Share panel says what it will send, and sends nothing before Create link', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;
  const writes = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(request.method()));
  const [shown, hidden] = [boxObj([1, 2, 31]), boxObj([1, 2, 32])];
  await page.evaluate(
    async (texts) => {
      const [first] = await tessera.open(['prototype.obj', 'box.obj'].map((name, i) => new File([texts[i]], name)));
      tessera.setVisible(first, false);
    },
    [hidden, shown],
  );
  const contents = page.getByLabel('What will be sent');
  const namesInLink = async () => {
    await app.button('Create link').click();
    const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
    return fromLink(link).document.nodes.map(({ name }) => name);
  };

  await app.button('Share').click();
  await expect(contents).toHaveText(`Sendsbox.objSize${shown.length} BLeaves outHidden objects`);
  await expect(page.getByRole('checkbox')).not.toBeChecked();
  await app.idle();
  expect(writes).toEqual([]);
  expect(await namesInLink()).toEqual(['box.obj']);

  await page.getByRole('checkbox', { name: 'Include hidden objects and deleted splats' }).check();
  await expect(contents).toHaveText(`Sendsprototype.obj and box.objSize${shown.length + hidden.length} B`);
  expect(await namesInLink()).toEqual(['prototype.obj', 'box.obj']);

  await app.button('Embed').click();
  await app.button('Create link').click();
  await expect(page.getByRole('textbox', { name: 'Embed code' })).toHaveValue(/\/scenes\/\w{32}\/" title="box"/);
});

test('every link that a browser made can be withdrawn, also from an empty page', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;
  const first = await page.evaluate(
    async (text) => {
      await tessera.open([new File([text], 'first.obj')]);
      const { link } = await tessera.share();
      // As a list of version 1 has it, with 199 more that fill that list.
      for (const key of Object.keys(localStorage)) if (key.startsWith('tessera.link/')) localStorage.removeItem(key);
      const others = Array.from({ length: 199 }, (_, i) => ({ link: `#scene=${i}`, title: 'Other', madeAt: 2 }));
      localStorage.setItem('tessera.links/1', JSON.stringify([...others, { link, title: 'first.obj', madeAt: 1 }]));
      tessera.rename(tessera.nodes()[0].id, 'second.obj');
      await tessera.share();
      await tessera.newScene();
      return link;
    },
    boxObj([1, 2, 33]),
  );

  await app.button('Share').click();
  await expect(app.button('Create link')).toBeDisabled();
  await page.getByText('Withdraw a link (201)').click();
  for (const [left, title] of [
    [200, 'first.obj'],
    [199, 'second.obj'],
  ]) {
    const entry = page.getByRole('listitem').filter({ hasText: title });
    await entry.getByRole('button', { name: 'Withdraw' }).click();
    await entry.getByRole('button', { name: 'Withdraw for good' }).click();
    await expect(page.getByText(`Withdraw a link (${left})`)).toBeVisible();
  }
  await page.goto(first);
  await expect(page.getByRole('alert')).toContainText('has withdrawn it');
});

test("the author's controls set what a visitor sees, in steps that can be undone", async ({ visit }) => {
  const app = await visit({ before: hideCanvases, viewport: { width: 1000, height: 800 } });
  const { page } = app;
  const [view, note] = await page.evaluate(async (text) => {
    await tessera.open([new File([text], 'box.obj')]);
    const ids = [tessera.saveView('Front'), tessera.addNote({ point: [0, 0, 0] }, 'A corner.')];
    tessera.addMeasurement([{ point: [0, 0, 0] }, { point: [1, 0, 0] }]);
    tessera.select([ids[1]]);
    return ids;
  }, boxObj());
  const camera = await app.camera();
  await app.type('Title', 'The corner');
  await app.button('Use this view').click();
  expect((await page.evaluate(() => tessera.document())).notes).toMatchObject([{ title: 'The corner', camera }]);

  await app.button('Share').click();
  await app.button('View only').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('textbox', { name: 'Title' }).pressSequentially('Box');
  await dialog.getByText('Start view, tour and limits').click();
  await dialog.getByRole('button', { name: 'Use this view' }).click();
  await dialog.getByRole('button', { name: 'Fly' }).click();
  for (const [name, value] of [
    ['Farthest', '9'],
    ['Nearest', '10'],
  ]) {
    await dialog.getByLabel(name).fill(value);
    await dialog.getByLabel(name).press('Enter');
  }
  await expect(dialog.getByLabel('Nearest')).toHaveJSProperty(
    'validationMessage',
    'Cannot change what visitors see: limits: nearest is beyond farthest',
  );
  await dialog.getByRole('checkbox', { name: 'Measurements' }).uncheck();
  await app.button('Show The corner earlier').click();
  expect(await page.evaluate(() => tessera.presentation())).toEqual({
    title: 'Box',
    start: camera,
    navigation: 'fly',
    limits: { farthest: 9 },
    measurements: false,
    tour: [note, view],
  });
  expect(await page.evaluate(() => (tessera.goToStep(tessera.history().done - 6), tessera.presentation()))).toEqual({});
});
