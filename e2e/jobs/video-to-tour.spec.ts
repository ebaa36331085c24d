import { roomCameras } from '../../src/ops/poses/test-room.ts';
import { roomVideo } from '../cli/room-video.ts';
import { COARSE, expect, test } from '../page/fixtures.ts';
import { write } from '../page/scene-files.ts';

test.use(COARSE);

test('a video becomes splats, and is published as a tour without its frames', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  const cameras = roomCameras(5, { width: 160, height: 120, focal: 170, k1: 0 }, 0.8);
  const dropped = app.drop(write('walk.mp4', await roomVideo(page, cameras)));
  await page.waitForFunction(() => window.tessera.fitStatus()?.step > 0, undefined, { timeout: 0 });
  await app.button('Finish now').click();
  await dropped;
  const [{ info }] = await app.nodes();
  expect(info.splats).toBeGreaterThan(100);

  const stops = [];
  await page.getByLabel('Viewport', { exact: true }).focus();
  for (const photo of [0, 4]) {
    await page.evaluate((index) => window.tessera.showPhoto(index), photo);
    await app.idle();
    await page.keyboard.press('Shift+V');
    stops.push((await app.camera()).position);
  }
  expect(stops[0]).not.toEqual(stops[1]);

  await app.button('Share').click();
  await app.button('View only').click();
  await page.getByRole('textbox', { name: 'Title' }).fill('A walk');
  await app.button('Create link').click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await expect(page.getByRole('alert')).toHaveCount(0);
  const { assets } = await (await page.request.get(`${link}scene.json`)).json();
  expect(JSON.stringify(assets)).toContain('lod-meta.json');
  expect(JSON.stringify(assets)).not.toMatch(/frame-|\.mp4/);

  const guest = await visit({ url: link, viewport: { width: 360, height: 480 }, isMobile: true, hasTouch: true });
  await expect(guest.page).toHaveTitle('A walk');
  for (const position of stops) {
    await guest.page.getByRole('button', { name: 'Next', exact: true }).tap();
    await guest.idle();
    expect((await guest.camera()).position).toEqual(position.map((part) => expect.closeTo(part, 3)));
  }
});
