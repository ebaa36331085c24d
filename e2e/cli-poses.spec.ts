import { expect } from '@playwright/test';
import { lookAt } from '../src/geometry/cameras/camera.ts';
import { poseErrors, roomCameras } from '../src/ops/poses/test-room.ts';
import { test } from './cli/fixtures.ts';
import { readPosed, roomPhotos } from './cli/room.ts';
import { roomVideo } from './cli/room-video.ts';
import { commandsAt } from './manual/commands.ts';

const SAMPLE = 'docs/reference/poses.md#finding-poses';
const LENS = { width: 240, height: 180, focal: 230, k1: -0.08 };

test('poses finds the true cameras of a folder of photos, and lists those that it cannot place', async ({ cli }) => {
  const cameras = roomCameras(7, LENS);
  await cli.write({
    ...roomPhotos('room/images', cameras),
    'room/images/other.png': roomPhotos('', [cameras[3]], 2)['/0.png'],
    'room/images/broken.jpg': 'not a photo',
  });
  const { stdout, stderr } = await cli.shell(commandsAt(SAMPLE)[0]);
  const report = JSON.parse(stdout);
  expect(Object.keys(report)).toEqual(['photos', 'posed', 'points', 'error', 'seconds']);
  expect(report).toMatchObject({ photos: 9, posed: 7 });
  expect(report.error).toBeLessThan(0.3);
  expect(stderr).toContain('other.png was not placed: it overlaps no other photo');
  expect(stderr).toContain('broken.jpg was not placed: it is damaged');

  const { photos, points } = await readPosed(cli.path('room'));
  expect(points.positions.length).toBe(3 * report.points);
  const errors = poseErrors(
    photos.map(({ worldFromView }) => worldFromView),
    cameras.map(({ worldFromView }) => worldFromView),
  );
  // The cameras stand 5 from the corner.
  expect(errors.distance).toBeLessThan(0.02);
  expect(errors.degrees).toBeLessThan(0.5);
  expect(Math.abs(photos[0].lens.focal.x / LENS.focal - 1)).toBeLessThan(0.02);
  expect(photos[0].lens.distortion?.radial?.[0]).toBeCloseTo(LENS.k1, 1);
});

test('poses takes the sharp frames of a video, upright', async ({ cli, page }) => {
  await page.goto(`${(await cli.serve()).url}licences.txt`);
  const cameras = roomCameras(6, { width: 200, height: 150, focal: 200, k1: 0 });
  const video = await roomVideo(page, cameras);
  const otherCodec = Buffer.from(Buffer.from(video).toString('latin1').replace('vp09', 'xyz1'), 'latin1');
  await cli.write({ 'walk.mp4': video, 'cut.mp4': video.subarray(0, 2000), 'odd.mp4': otherCodec });
  expect((await cli.shell(commandsAt(SAMPLE)[1])).stdout).toContain('Posed 6 of 6 frames');

  const { photos } = await readPosed(cli.path('walk'));
  expect(photos.map(({ name }) => name)).toEqual(
    [1, 4, 7, 10, 13, 16].map((i) => `frame-${`${500 * i}`.padStart(7, '0')}.jpg`),
  );
  expect(photos[0].lens.size).toEqual({ width: 200, height: 150 });
  const errors = poseErrors(
    photos.map(({ worldFromView }) => worldFromView),
    cameras.map(({ worldFromView }) => worldFromView),
  );
  expect(errors.distance).toBeLessThan(0.03);
  expect(errors.degrees).toBeLessThan(1);

  await cli.fails('poses cut.mp4 -o out', 1, /^tessera: cut\.mp4: .*cut off/);
  await cli.fails('poses odd.mp4 -o out', 1, /^tessera: odd\.mp4: this browser cannot decode .*Convert the video/);
});

test('poses refuses what cannot be posed, says why, and writes nothing', async ({ cli }) => {
  const turning = [0, 0.5, 1, 1.5].map((x) => ({
    ...LENS,
    width: 160,
    height: 120,
    worldFromView: lookAt([3, 2, 4], [x, 1, 0], [0, 1, 0]),
  }));
  await cli.write({
    ...roomPhotos('pan', turning),
    'phone/1.heic': 'x',
    'phone/2.heic': 'x',
    'phone/3.heic': 'x',
    'text/a.txt': 'x',
  });
  await cli.fails('poses pan -o out', 1, /^tessera: pan: the camera only turned/);
  await cli.fails('poses phone -o out', 1, /^tessera: phone: 1\.heic and 2 more .*HEIC.*export it as JPEG/);
  await cli.fails('poses text -o out', 1, /text: it has no photos and no video/);
  await cli.fails('poses text/a.txt -o out', 1, /a\.txt: give a folder of photos/);
  await cli.fails('poses pan -o text/a.txt', 1, /a\.txt: cannot be written: it is a file/);
  await cli.fails('poses pan', 2, /--output/);
});
