import { expect, test } from './page/fixtures.ts';
import { changedPixels } from './page/pixels.ts';
import { boxObj, write } from './page/scene-files.ts';

test('an open part is repaired, laid flat, mapped, cut and united again', async ({ visit }) => {
  const app = await visit({ eagerBvh: true });
  const { page } = app;
  // A speck takes the place of the last face, which is the one towards +Z and the camera.
  const speck = 'v 0 25 0\nv 4 25 0\nv 0 29 0\nv 0 25 4\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n';
  await app.drop(write('block.obj', boxObj([-10, -20, -5], [10, 20, 5]).replace(/f .*\n$/, speck)));
  const shown = async () => {
    await app.idle();
    return (await app.nodes()).filter(({ visible }) => visible);
  };
  const clickTowards = async (target) => {
    await app.setCamera({ position: [target[0], target[1], 90], target });
    await app.idle();
    await page.getByLabel('Viewport').click();
  };
  const [source] = await shown();
  await page.evaluate((id) => window.tessera.transform(id, { position: [0, 0, 0] }), source.id);

  await test.step('Export and Print offer the repair', async () => {
    await app.button('Export').click();
    await app.button('STL').click();
    await expect(page.getByText('block.obj is open')).toBeVisible();
    await app.button('Repair').click();
    await expect(page.getByText('block.obj is open')).toBeHidden();
    expect(await shown()).toMatchObject([{ name: 'block (repaired)', info: { triangles: 16 } }]);
    await page.keyboard.press('Escape');
    await app.button('Undo').click();
    await expect(page.evaluate((id) => window.tessera.cut(id), source.id)).rejects.toThrow('block.obj: it is open');
  });

  await test.step('a shell is deleted, and a hole chosen by its rim', async () => {
    await page.getByRole('tab', { name: 'Health' }).click();
    await expect(app.button('Fix holes')).toBeVisible();
    await app.button('Delete a shell').click();
    await clickTowards([1, 26, 0]);
    await expect(page.getByText('kept 10 of 14 triangles')).toBeVisible();
    await app.button('Choose holes').click();
    await expect(page.getByText('120 mm round, 4 edges')).toBeVisible();
    await clickTowards([10, 0, 5]);
    await app.button('Fill 1 hole').click();
    await expect(page.getByText('A sound solid')).toBeVisible();
    expect((await app.nodes()).map(({ name }) => name)).toEqual(['block.obj', 'block (repaired)']);
  });

  await test.step('it is laid on its broad side, and its wall measured', async () => {
    await page.getByRole('tab', { name: 'Print' }).click();
    await app.button('Lay flat on a face').click();
    await clickTowards([0, 0, 5]);
    await expect.poll(async () => (await shown())[0].bounds.max[1]).toBeCloseTo(10, 4);
    await app.setCamera({ position: [30, 60, 60], target: [0, 0, 0] });
    const plain = await app.picture();
    await app.button('Thin walls').click();
    await page.getByLabel('Thin below, mm').fill('12');
    await page.keyboard.press('Enter');
    await expect(page.getByText('1600 mm² (57%) is thinner than 12 mm, down to 10 mm.')).toBeVisible();
    expect(changedPixels(plain, await app.picture(), 40)).toBeGreaterThan(1000);
    await app.button('Overhangs').click();
    await expect(page.getByText('Nothing is steeper than 45°.')).toBeVisible();
    await app.button('Off').click();
    expect(changedPixels(plain, await app.picture())).toBe(0);
  });

  await test.step('at twice the size, it is cut in millimetres', async () => {
    await page.getByLabel('Size, mm Z').fill('20');
    await page.keyboard.press('Enter');
    await app.button('Cut by a plane').click();
    await page.getByLabel('At, mm').fill('5');
    await page.keyboard.press('Enter');
    await app.button('Cut in two').click();
    await expect(page.getByLabel('Size, mm Z')).toHaveValue('5');
    const halves = (await shown()).map(({ id }) => id);
    const united = await page.evaluate((ids) => window.tessera.combine('unite', ids), halves);
    expect(united.millilitres).toBeCloseTo(64, 3);
    expect(await page.evaluate((id) => window.tessera.health(id), united.node)).toMatchObject({
      verdict: 'sound',
      parts: 1,
    });
    await app.button('Undo').click();
    await app.button('Undo').click();
    expect(await shown()).toMatchObject([{ name: 'block (repaired)' }]);
  });
});
