import type { Vec3 } from '../src/geometry/maths/vec3.ts';
import { expect, test } from './page/fixtures.ts';
import { changedPixels, type Picture } from './page/pixels.ts';
import { boxObj, write } from './page/scene-files.ts';

/** The mean column of the strongly red pixels: open edges, and the hot end of the heat map. NaN if there are none. */
function redColumn({ width, data }: Picture): number {
  let [sum, count] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] < 110 || data[at] < 2.2 * Math.max(data[at + 1], data[at + 2])) continue;
    sum += (at / 4) % width;
    count++;
  }
  return sum / count;
}

test('a broken mesh is checked, marked, remeshed and compared', async ({ visit }) => {
  const app = await visit({ eagerBvh: true });
  const { page } = app;
  // The last face is the one towards +Z and the camera.
  await app.drop(write('cup.obj', boxObj([-1, -1, -1], [1, 1, 1]).replace(/f .*\n$/, '')));
  const [{ id }] = await app.nodes();
  await app.hideGround();
  await page.evaluate(() => window.tessera.select([]));
  await app.setCamera({ position: [0, 0, 6], target: [0, 0, 0] });
  const plain = await app.picture();
  const middle = plain.width / 2;

  await test.step('the report', async () => {
    await page.getByRole('tab', { name: 'Health' }).click();
    await expect(page.getByText('Not a solid')).toBeVisible();
    const holes = app.button('Holes 1 The surface is open along 4 edges.');
    await expect(holes).toHaveAttribute('aria-pressed', 'true');
    expect(Math.abs(redColumn(await app.picture()) - middle)).toBeLessThan(2);

    // Turned away and moved aside, the rim is behind the surface and still in view.
    await page.evaluate(
      (node) => window.tessera.transform(node, { position: [0.5, 0, 0], rotation: [0, 1, 0, 0] }),
      id,
    );
    const marked = await app.picture();
    await holes.click();
    expect(changedPixels(marked, await app.picture(), 20)).toBeGreaterThan(300);
    await app.button('Undo').click();
    expect(changedPixels(plain, await app.picture())).toBe(0);

    // The file has no unit, and would be 2 mm long.
    await expect(page.getByLabel('Print size, mm')).toHaveValue('100');
    await page.getByLabel('Thin below, mm').fill('125');
    await page.keyboard.press('Enter');
    await expect(app.button('Faces on thin walls 8')).toBeVisible();
    await page.getByRole('tab', { name: 'View' }).click();
    expect(changedPixels(plain, await app.picture())).toBe(0);
  });

  const { node } = await page.evaluate((source) => window.tessera.remesh(source, { resolution: 16 }), id);
  expect(await page.evaluate((result) => window.tessera.health(result), node)).toMatchObject({ holes: 0, parts: 1 });
  const meshBytes = async () => {
    await app.idle();
    const { owners } = await page.evaluate(() => window.tessera.memory());
    return owners.filter(({ owner }) => /mesh|bvh|tex/i.test(owner)).reduce((sum, { bytes }) => sum + bytes, 0);
  };
  const pickAt = async (x: number): Promise<{ node: string; point: Vec3 }> =>
    page.evaluate((at) => window.tessera.pick(at[0], at[1]), [x, plain.height / 2]);
  const [remeshed, bytes] = [await app.picture(), await meshBytes()];
  const document = await page.evaluate(() => window.tessera.document());

  await test.step('the wipe', async () => {
    await page.getByRole('tab', { name: 'Health' }).click();
    await app.button('Wipe').click();
    const divider = page.getByRole('slider', { name: 'Divider' });
    await divider.waitFor();
    // On the left the ray goes through the hole to the far wall. On the right it meets the cap.
    const [left, right] = [await pickAt(middle - 10), await pickAt(middle + 10)];
    expect([left.node, right.node]).toEqual([node, node]);
    expect(left.point[2]).toBeCloseTo(-1, 3);
    expect(right.point[2]).toBeGreaterThan(0.8);
    const { x, y } = await divider.boundingBox();
    await app.drag([x + 8, y + 60], [plain.width, 0]);
    await page.getByRole('tab', { name: 'View' }).click();
    expect(changedPixels(plain, await app.picture())).toBe(0);
    await divider.press('Home');
    expect(changedPixels(remeshed, await app.picture())).toBe(0);
  });

  await test.step('the heat map', async () => {
    const { max } = await page.evaluate((result) => window.tessera.compare(result, 'deviation'), node);
    // The middle of the cap is one unit from the rim.
    expect(max).toBeCloseTo(1, 1);
    expect(Math.abs(redColumn(await app.picture()) - middle)).toBeLessThan(8);
    expect(await meshBytes()).toBeGreaterThan(bytes);
    await app.button('End comparison').click();
    expect(changedPixels(remeshed, await app.picture())).toBe(0);
    expect(await meshBytes()).toBe(bytes);
    expect(await page.evaluate(() => window.tessera.document())).toEqual(document);
  });

  await page.evaluate((result) => window.tessera.compare(result, 'wipe'), node);
  await app.button('Undo').click();
  await expect(app.button('End comparison')).toBeHidden();
  expect(changedPixels(plain, await app.picture())).toBe(0);

  await test.step('selected parts are checked, remeshed and compared by themselves', async () => {
    const tetrahedron = (x) =>
      `v ${x} 0 0\nv ${x + 1} 0 0\nv ${x} 1 0\nv ${x} 0 1\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\n`;
    await page.evaluate(() => window.tessera.delete(window.tessera.nodes().map((each) => each.id)));
    await app.drop(write('pair.obj', `o open\n${tetrahedron(0)}o closed\n${tetrahedron(2)}f -3 -2 -1\n`));
    const [{ id: pair }] = await app.nodes();
    await page.getByRole('tab', { name: 'Health' }).click();
    await expect(page.getByText('Not a solid')).toBeVisible();
    await page.evaluate((each) => window.tessera.selectParts(each, [1]), pair);
    await expect(page.getByText('A sound solid')).toBeVisible();

    const made = await page.evaluate((each) => window.tessera.remesh(each, { parts: [1], resolution: 16 }), pair);
    expect(made.after.bounds.min[0]).toBeGreaterThan(1.9);
    expect((await app.nodes())[0]).toMatchObject({ visible: true, parts: { 1: { hidden: true } } });
    expect((await page.evaluate((each) => window.tessera.compare(each, 'deviation'), made.node)).max).toBeLessThan(0.1);
  });
});
