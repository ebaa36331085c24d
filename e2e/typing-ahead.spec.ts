import { expect, test } from './page/fixtures.ts';
import { ballFile, cubeFile } from './page/scene-files.ts';

/** As shortcuts, these keys would hide, drop and move things, and change the tool. */
const TEXT = 'hidden door 3';

/** Runs in the page, before the app. While `readsHeld` is pending, the GPU seems busy, and no pick is answered. */
function allowHoldingReads() {
  const mapAsync = Reflect.get(GPUBuffer.prototype, 'mapAsync');
  GPUBuffer.prototype.mapAsync = async function (...given) {
    await Promise.all([mapAsync.apply(this, given), window.readsHeld?.promise]);
  };
}

async function whilePicking(app, act: () => Promise<void>) {
  await app.idle();
  await app.page.evaluate(() => void (window.readsHeld = Promise.withResolvers()));
  await act();
  await app.page.evaluate(() => window.readsHeld.resolve());
  await app.idle();
}

const notesOf = async ({ page }) => (await page.evaluate(() => tessera.document())).notes.map(({ text }) => text);

test('what is typed before a note’s place is known becomes its text', async ({ visit }) => {
  const app = await visit({ before: allowHoldingReads, hasTouch: true });
  const { keyboard, mouse, touchscreen } = app.page;
  await app.drop(cubeFile());
  await app.row().click();
  const [before, cube, { x, y, height }] = [
    await app.nodes(),
    await app.centreOf('cube.obj'),
    await app.canvas.boundingBox(),
  ];
  const box = app.page.getByRole('textbox', { name: 'Text of the note' });

  await test.step('while the pick is under way', async () => {
    await whilePicking(app, async () => {
      await app.button('Pin a note').click();
      await mouse.click(...cube);
      await keyboard.type(`${TEXT}x`);
      await keyboard.press('Backspace');
      await keyboard.press('Enter');
    });
    expect(await notesOf(app)).toEqual([TEXT]);
  });

  await test.step('after a click that misses', async () => {
    await whilePicking(app, async () => {
      await mouse.click(x + 70, y + height - 70);
      await keyboard.type('missed\n');
    });
    await expect(box).toHaveValue('missed');
    await touchscreen.tap(cube[0] - 30, cube[1] + 40);
    await app.idle();
    await keyboard.type(' at first\n');
    await expect.poll(() => notesOf(app)).toEqual([TEXT, 'missed at first']);
  });

  await test.step('before any click', async () => {
    await keyboard.press('w');
    await keyboard.type(`n${TEXT}`);
    await expect(box).toHaveValue(TEXT);
    await mouse.click(cube[0] + 30, cube[1] + 30);
    await keyboard.type('!\n');
    await expect.poll(() => notesOf(app)).toEqual([TEXT, 'missed at first', `${TEXT}!`]);
  });

  await test.step('Escape drops it', async () => {
    await whilePicking(app, async () => {
      await mouse.click(...cube);
      await keyboard.type(TEXT);
      await keyboard.press('Escape');
    });
    await expect(box).toBeHidden();
    expect(await notesOf(app)).toHaveLength(3);
  });
  expect(await app.nodes()).toEqual(before);
});

test('a true distance and a name can be typed without waiting for their boxes', async ({ visit }) => {
  const app = await visit({ before: allowHoldingReads });
  const { keyboard, mouse } = app.page;
  await app.drop(ballFile());
  await app.setCamera({ position: [0, 0, 3], target: [0, 0, 0] });
  await app.button('Edit splats').click();
  await app.button('Set scale').click();
  const [from, to] = [await app.pointOf([-0.3, -0.1, 0.52]), await app.pointOf([0.3, -0.1, 0.52])];
  await whilePicking(app, async () => {
    await mouse.click(...from);
    await mouse.click(...to);
    await keyboard.type('1.3\n');
  });
  await expect.poll(async () => (await app.nodes())[0].scale[0]).toBeCloseTo(1.3 / 0.6, 0);

  // The list with the name is not on show yet.
  await app.page.getByRole('toolbar', { name: 'Tools' }).getByRole('button', { name: 'Move' }).click();
  await app.row().click();
  await app.page.getByRole('tab', { name: 'History' }).click();
  await keyboard.press('F2');
  await keyboard.type(`${TEXT}\n`);
  expect(await app.nodes()).toMatchObject([{ name: TEXT, visible: true }]);

  await app.page.setViewportSize({ width: 600, height: 480 });
  await expect(app.row()).toBeHidden();
  await keyboard.press('F2');
  await keyboard.type('shed\n');
  expect(await app.nodes()).toMatchObject([{ name: 'shed', visible: true }]);
});
