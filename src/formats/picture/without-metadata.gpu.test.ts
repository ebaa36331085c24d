import reader from 'exifreader';
import { expect, test } from 'vitest';
import { byteString } from '../bytes/read.ts';
import { withoutMetadata } from './without-metadata.ts';

// ExifTool gave each of these a GPS position, and the word SECRET as its artist, description and comment.
const URLS = import.meta.glob('./fixtures/tagged.*', { query: '?url&inline', import: 'default', eager: true });
const tagged = async (ending) => new Uint8Array(await (await fetch(URLS[`./fixtures/tagged.${ending}`])).arrayBuffer());

async function decoded(bytes) {
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return { width: bitmap.width, pixels: [...context.getImageData(0, 0, bitmap.width, bitmap.height).data] };
}

const latitudeOf = (bytes) => reader.load(bytes.slice().buffer).GPSLatitude;

test.each(['jpg', 'png', 'webp', 'avif', 'gif'])('a .%s loses its tags, and looks the same', async (ending) => {
  const original = await tagged(ending);
  expect(byteString(original)).toContain('SECRET');
  const stripped = await withoutMetadata(original);
  expect(byteString(stripped)).not.toMatch(/SECRET|GPS/);
  if (ending !== 'gif') expect([!!latitudeOf(original), latitudeOf(stripped)]).toEqual([true, undefined]);
  expect(await decoded(stripped)).toEqual(await decoded(original));
  expect(await withoutMetadata(stripped)).toEqual(stripped);
});

test('a photo that was taken sideways still stands upright', async () => {
  expect((await decoded(await withoutMetadata(await tagged('jpg')))).width).toBe(8);
});

test.each(['jpg', 'png', 'webp', 'gif'])('what is appended to a .%s goes too', async (ending) => {
  const original = await tagged(ending);
  const withVideo = new Uint8Array(await new Blob([original, 'ftypmp42 SECRET']).arrayBuffer());
  expect(await withoutMetadata(withVideo)).toEqual(await withoutMetadata(original));
});

test.each(['jpg', 'png', 'webp', 'avif', 'gif'])('a .%s that is cut off anywhere gives no error', async (ending) => {
  const original = await tagged(ending);
  for (let length = 0; length < original.length; length += 7)
    expect((await withoutMetadata(original.slice(0, length))).length).toBeLessThanOrEqual(length + 32);
});
