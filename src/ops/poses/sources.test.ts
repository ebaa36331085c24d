import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readFacts } from '../../formats/capture/exif.ts';
import { gatherPhotos } from './gather.ts';
import { photosAmong } from './sources.ts';

const named = (...paths) => paths.map((path) => ({ path, blob: new Blob([path]) }));
const pathsOf = (files) => files.map(({ path }) => path);

test('photos come in counting order, without masks, reduced copies, raw twins or clutter', () => {
  const files = named(
    ...['images/b/10.JPG', 'images/b/9.jpg', 'images/b/9.DNG', 'images/a/1.heic', 'images/a/._1.jpg'].map(
      (path) => `top/${path}`,
    ),
    ...['images_2/b/9.jpg', 'masks/9.png', 'notes.txt'].map((path) => `top/${path}`),
  );
  expect(pathsOf(photosAmong(files))).toEqual(['a/1.heic', 'b/9.jpg', 'b/10.JPG']);
  expect(pathsOf(photosAmong(named('images_2/1.jpg')))).toEqual(['1.jpg']);
  expect(photosAmong(named('walk.mp4', 'images/frame-0000040.jpg'))).toEqual([]);
});

test('bare photos get their masks, which are not taken for photos', async () => {
  const photos = photosAmong(named('top/a.jpg', 'top/b.jpg', 'top/c.jpg', 'top/masks/a.jpg.png', 'top/c_mask.png'));
  expect(await Promise.all(photos.map(async ({ mask }) => mask?.text()))).toEqual([
    'top/masks/a.jpg.png',
    undefined,
    'top/c_mask.png',
  ]);
});

test('a zip is unpacked, and the clips beside photos are passed over', async () => {
  const entries = ['1.jpg', '2.jpg', '3.jpg', '3.mov'].map((name) => [`walk/${name}`, new TextEncoder().encode(name)]);
  const zip = { path: 'walk.zip', blob: new Blob([zipSync(Object.fromEntries(entries))]) };
  const { photos, warnings } = await gatherPhotos([zip], undefined, () => {});
  expect(await Promise.all(photos.map(({ blob }) => blob.text()))).toEqual(pathsOf(photos));
  expect([photos.length, warnings.length]).toEqual([3, 1]);
  await expect(gatherPhotos(named('bad.zip'), undefined, () => {})).rejects.toThrow(/^bad\.zip: it is not a zip/);
  await expect(gatherPhotos(named('1.jpg', '2.jpg'), undefined, () => {})).rejects.toThrow(/it has two photos/);
});

/** A JPEG's start with big-endian Exif data. A directory is a list of [tag, value]; a list of lists is another. */
function jpegWith(root) {
  const bytes = [0x4d, 0x4d, 0, 42, 0, 0, 0, 8];
  const big = (value, length) => Array.from({ length }, (_, i) => (value >>> (8 * (length - 1 - i))) & 255);
  const write = (entries) => {
    const start = bytes.length;
    bytes.push(...big(entries.length, 2), ...Array(12 * entries.length + 4).fill(0));
    entries.forEach(([tag, value], i) => {
      let [type, count, field] = [4, 1, big(bytes.length, 4)];
      if (typeof value === 'number') [type, field] = [3, big(value << 16, 4)];
      else if (typeof value === 'string') [type, count, field] = [2, 2, [value.charCodeAt(0), 0, 0, 0]];
      else if (Array.isArray(value[0])) write(value);
      else {
        [type, count] = [5, value.length];
        bytes.push(...value.flatMap((number) => [...big(Math.round(100 * number), 4), ...big(100, 4)]));
      }
      bytes.splice(start + 2 + 12 * i, 12, ...big(tag, 2), ...big(type, 2), ...big(count, 4), ...field);
    });
  };
  write(root);
  const head = [0xff, 0xd8, 0xff, 0xe1, ...big(bytes.length + 8, 2), 0x45, 0x78, 0x69, 0x66, 0, 0];
  return { path: 'a.jpg', blob: new Blob([Uint8Array.of(...head, ...bytes, 0xff, 0xd9)]) };
}

test('Exif gives the exposure', async () => {
  const settings = [
    [0x829a, [0.02]],
    [0x829d, [2]],
    [0x8827, 400],
  ];
  expect((await readFacts(jpegWith([[0x8769, settings]]))).exposure).toBeCloseTo(2, 9);
});

test('Exif gives the focal length, the way up and the place', async () => {
  const gps = [
    [1, 'S'],
    [2, [33, 30, 0]],
    [3, 'W'],
    [4, [70, 15, 36]],
    [5, 0],
    [6, [512.5]],
  ];
  const phone = await readFacts(
    jpegWith([
      [0x110, 'X'],
      [0x112, 6],
      [0x8769, [[0xa405, 26]]],
      [0x8825, gps],
    ]),
  );
  expect(phone).toMatchObject({ up: [-1, 0], gps: { latitude: -33.5, longitude: -70.26, altitude: 512.5 } });
  expect(phone.focalPerDiagonal).toBeCloseTo(26 / 43.27, 3);

  // 4,000 x 3,000 pixels at 2,000 to the centimetre make a diagonal of 25 mm.
  const sensor = [
    [0x920a, [20]],
    [0xa002, 4000],
    [0xa003, 3000],
    [0xa20e, [2000]],
    [0xa210, 3],
    [0xa405, 0],
  ];
  const reflex = await readFacts(
    jpegWith([
      [0x110, 'X'],
      [0x8769, sensor],
    ]),
  );
  expect(reflex.focalPerDiagonal).toBeCloseTo(0.8, 6);
  expect(reflex.camera).not.toBe(phone.camera);
  expect(await readFacts(named('a.jpg')[0])).toEqual({});
});
