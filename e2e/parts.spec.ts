import { boxObj, write } from './page/scene-files.ts';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';

/** An OBJ of unit cubes in a row along X, each a named object. */
function rowOfCubes(names: readonly string[]) {
  const cubes = names.map((name, at) => {
    const cube = boxObj([2 * at, 0, 0], [2 * at + 1, 1, 1]);
    return `o ${name}\n${cube.replace(/^f .*/gm, (face) => face.replace(/\d+/g, (corner) => String(Number(corner) + 8 * at)))}`;
  });
  return cubes.join('');
}

const shownParts = (app) =>
  app.page.evaluate(() =>
    tessera
      .parts(tessera.nodes()[0].id)
      .filter(({ visible, triangles }) => visible && triangles > 0)
      .map(({ name, bounds, material }) => ({
        name,
        y: Number(bounds.min[1].toFixed(3)),
        metallic: material?.metallic,
      })),
  );

test('parts are picked, hidden, moved and coloured, and that survives undo, a reload and a link', async ({ visit }) => {
  const app = await visit();
  await app.drop(write('row.obj', rowOfCubes(['bolt', 'secret', 'plate'])));
  await app.setCamera({ position: [2, 0.5, 9], target: [2, 0.5, 0] });
  const before = await shownParts(app);
  const { bounds } = (await app.nodes())[0];
  const onCube = (at) => [bounds.min[0] + 2 * at + 0.2, bounds.min[1] + 0.2, bounds.max[2]] as const;
  const picked = async (at) => {
    const { x, y } = await app.canvas.boundingBox();
    const [pageX, pageY] = await app.pointOf(onCube(at));
    return app.page.evaluate(([xPx, yPx]) => tessera.pick(xPx, yPx), [pageX - x, pageY - y]);
  };

  await app.clickAt(onCube(0));
  await expect(app.row()).toHaveCount(1);
  // Any sooner, and the two would be a double click.
  await app.page.waitForTimeout(350);
  await app.clickAt(onCube(0));
  await expect(app.row('bolt')).toHaveAttribute('aria-selected', 'true');
  await app.type('Position Y', 3);
  await app.row('secret').click();
  expect(await picked(1)).toMatchObject({ part: 1 });
  await app.page.keyboard.press('h');
  expect(await picked(1)).toBeUndefined();
  await app.row('plate').click();
  await app.type('Metallic', 1);
  const edited = [
    { ...before[0], y: 2.5 },
    { ...before[2], metallic: 1 },
  ];
  expect(await shownParts(app)).toEqual(edited);

  for (const [button, expected] of [
    ['Undo', before],
    ['Redo', edited],
  ] as const) {
    for (let step = 0; step < 3; step++) await app.button(button).click();
    expect(await shownParts(app)).toEqual(expected);
  }
  await app.idle();
  await app.page.reload();
  await app.idle();
  expect(await shownParts(app)).toEqual(edited);

  const { link } = await app.page.evaluate(() => tessera.share());
  const visitor = await visit({ url: link, before: hideCanvases });
  expect(await shownParts(visitor)).toEqual(edited);
  expect(await visitor.page.evaluate(() => JSON.stringify(tessera.parts(tessera.nodes()[0].id)))).not.toContain(
    'secret',
  );

  await test.step('exploded parts are measured as they are assembled', async () => {
    await app.page.evaluate(() => {
      const [{ id }] = tessera.nodes();
      tessera.resetParts(id);
      tessera.setExplode(id, 1);
      tessera.selectParts(id, [0, 2]);
    });
    await expect(
      app.page
        .getByRole('term')
        .filter({ hasText: /^Size$/ })
        .first()
        .locator('+ dd'),
    ).toHaveText(/^5 × 1 × 1/);
  });
});

test('the list of a large assembly holds only the rows in view, and is searched and walked by keys', async ({
  visit,
}) => {
  const app = await visit({ before: hideCanvases });
  const names = Array.from({ length: 3000 }, (_, at) => `piece_${at}`);
  await app.page.evaluate((text) => tessera.open([new File([text], 'row.obj')]), rowOfCubes(names));
  await app.row('row.obj').click();
  for (const key of ['ArrowRight', 'End', 'Shift+ArrowUp', 'Delete']) await app.page.keyboard.press(key);
  await expect(app.row('piece_2997')).toBeInViewport();
  await expect(app.row('piece_2997')).toHaveAttribute('aria-selected', 'true');
  expect(await app.row().count()).toBeLessThan(40);
  expect((await app.nodes())[0].info.triangles).toBe(12 * 2998);

  await app.page.getByRole('searchbox').fill('PIECE_299');
  await expect(app.row()).toHaveText(['row.obj', 'piece_299', ...names.slice(2990, 2998)]);
  await app.page.getByRole('searchbox').fill('gasket');
  await expect(app.page.getByText('No name holds “gasket”')).toBeVisible();
});
