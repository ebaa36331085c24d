import { openAsBlob } from 'node:fs';
import { splatsOf } from '../../src/ops/test-files.ts';
import { COARSE, expect, test } from '../page/fixtures.ts';
import { lawn, splatFile } from './files.ts';

test.use(COARSE);

const SLOPE = 0.3;
const FLOATERS = [9, -9].map((x) => ({ at: [x, 9, 0], sigma: 0.05, dc: [1, 1, 1] }));
const NOTES = ['The gate goes here.', 'Keep this <b>tree</b>.'];

test('a capture is cleaned, levelled, shrunk, saved as SOG, and sent with two notes', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(await splatFile('lawn.ply', [...lawn(24, SLOPE), ...FLOATERS]));
  await app.setCamera({ position: [0, 7, 3], target: [0, 0, 0] });

  await app.button('Edit splats').click();
  await app.button('Remove floaters').click();
  await expect(page.getByText('Removed 2.')).toBeVisible();
  await app.button('Level').click();
  for (const [x, z] of [
    [-1.4, 1.2],
    [1.4, 1.2],
    [0, -1],
  ])
    await app.clickAt([x, SLOPE * x, z]);
  await expect(app.button('Level')).toHaveAttribute('aria-pressed', 'false');

  await page.getByRole('tab', { name: 'Object' }).click();
  await app.row('lawn.ply').click();
  await app.type('Keep, in %', 75);
  await app.button('Quick').click();
  await app.button('Shrink to 75%').click();
  await expect(app.row('lawn (shrunk)')).toHaveAttribute('aria-selected', 'true', { timeout: 200_000 });

  await app.button('Export').click();
  await page.getByRole('button', { name: 'SOG', exact: true }).click();
  const { positions } = await splatsOf({ path: 'a.sog', blob: await openAsBlob(await app.download('Download SOG')) });
  await page.keyboard.press('Escape');
  expect(positions).toHaveLength(3 * 0.75 * 24 * 24);
  const heights = positions.filter((_, i) => i % 3 === 1);
  expect(Math.max(...heights) - Math.min(...heights), 'it was 1.2, without the floaters').toBeLessThan(0.25);

  await app.setCamera({ position: [0, 3, 2], target: [0, 0, 0] });
  await app.button('Pin a note').click();
  await expect(page.getByText('Click a surface')).toBeVisible();
  for (const [index, text] of NOTES.entries()) {
    await app.clickAt([0, 0, 0.9 * index]);
    await app.type('Text of the note', text);
  }
  await app.button('Share').click();
  await app.button('View only').click();
  await app.button('Create link').click();
  const url = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await expect(page.getByRole('alert')).toHaveCount(0);

  const guest = await visit({ url, viewport: { width: 360, height: 480 }, isMobile: true, hasTouch: true });
  expect(await guest.nodes()).toMatchObject([{ name: 'lawn (shrunk)', info: { splats: positions.length / 3 } }]);
  await expect(guest.button('Export')).toHaveCount(0);
  for (const index of [1, 0]) {
    await guest.button('Back to the start').tap();
    await guest.idle();
    await guest.button(`Note ${index + 1}`).tap();
    await expect(guest.page.getByRole('note')).toHaveText(NOTES[index]);
  }
});
