import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { mergeParts, writePart } from './part.ts';
import { openPng } from './read-rows.ts';
import { writePng } from './write.ts';

/** 3 by 3 tiles, the last of each row and column cut short. */
const SIZE = { width: 37, height: 41 };
const random = seededRandom(1);
const PIXELS = Uint8Array.from({ length: 4 * 37 * 41 }, () => 256 * random());

const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());
const decoded = async (blob) => PNG.sync.read(await bytesOf(blob));

async function part(first, end, record = {}) {
  const tileOf = (pixel) => 3 * Math.floor(pixel / 37 / 16) + Math.floor((pixel % 37) / 16);
  const own = PIXELS.map((byte, i) => (tileOf(i >> 2) >= first && tileOf(i >> 2) < end ? byte : 0));
  const band = own.subarray(4 * 37 * 16 * Math.floor(first / 3), 4 * 37 * 16 * Math.ceil(end / 3));
  const blob = await writePart({ ...SIZE, first, end, picture: 'a', transparent: true, ...record }, [band]);
  return { path: `${first}-${end}.png`, blob };
}

const merge = async (...parts) => mergeParts(await Promise.all(parts));

test('parts merge to the whole in any order, with overlaps and empty ones', async () => {
  const merged = await decoded(await merge(part(7, 9), part(0, 1), part(1, 1), part(1, 7), part(2, 4)));
  expect(merged).toMatchObject({ ...SIZE, alpha: true, data: Buffer.from(PIXELS) });
  expect((await decoded(await merge(part(0, 9, { transparent: false })))).alpha).toBe(false);
});

test('a gap is refused by its tiles, wherever it lies', async () => {
  await expect(merge(part(2, 9))).rejects.toThrow('2-9.png: there is a gap before it: tiles 0 to 1 of 9');
  await expect(merge(part(0, 4), part(0, 4), part(5, 9))).rejects.toThrow(/^5-9.png: .*tiles 4 to 4/);
  await expect(merge(part(0, 8), part(1, 2))).rejects.toThrow(/^0-8.png: .*after it: tiles 8 to 8/);
});

test("another picture's part, a plain PNG and a damaged part are refused by name", async () => {
  await expect(merge(part(0, 3), part(3, 9, { picture: 'b' }))).rejects.toThrow(/^3-9.png: .*other options/);
  await expect(merge(part(3, 9), part(0, 3, { height: 40 }))).rejects.toThrow(/^0-3.png: .*37 x 40/);
  const file = (bytes) => ({ path: 'x.png', blob: new Blob([bytes]) });
  await expect(merge(file(await writePng({ ...SIZE, pixels: PIXELS })))).rejects.toThrow(/^x.png: it records no tiles/);
  await expect(merge(file('text'))).rejects.toThrow('x.png: it is not a PNG');
  const bytes = await bytesOf((await part(0, 9)).blob);
  await expect(merge(file(bytes.subarray(0, -30)))).rejects.toThrow(/^x.png: it is cut off/);
  await expect(merge(file(bytes.with(3000, ~bytes[3000])))).rejects.toThrow(/^x.png: .*damaged/);
});

test.each([0, 1, 2, 3, 4])('rows that another program stored with filter %i are read', async (filterType) => {
  const bytes = PNG.sync.write(Object.assign(new PNG(), SIZE, { data: Buffer.from(PIXELS) }), { filterType });
  const rows = [];
  for await (const row of (await openPng(new Blob([bytes]))).rows()) rows.push(...row);
  expect(rows).toEqual([...PIXELS]);
});

test('a part of version 1 is still read', async () => {
  const blob = new Blob([readFileSync(new URL('fixtures/part-v1.png', import.meta.url))]);
  expect((await decoded(await merge(part(0, 8), { path: 'old.png', blob }))).data).toEqual(Buffer.from(PIXELS));
});
