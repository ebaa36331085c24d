import { crc32 } from 'node:zlib';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { listZip } from './directory.ts';
import { writeZip } from './write-zip.ts';

const TEXTS = { 'a.txt': 'first', 'földer/empty': '', b: 'third'.repeat(200_000) };
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

test.each([
  ['referred to', true, false],
  ['copied', false, false],
  ['deflated', false, true],
])('another reader finds files that are %s, and the bytes are the same each time', async (_, hasCrc, deflate) => {
  const files = Object.entries(TEXTS).map(([path, text]) => ({
    path,
    blob: new Blob([text]),
    crc32: hasCrc ? crc32(text) : undefined,
  }));
  const zip = await writeZip(files, { deflate });
  const found = Object.entries(unzipSync(await bytesOf(zip)));
  expect(found.map(([path, bytes]) => [path, Buffer.from(bytes).toString()])).toEqual(Object.entries(TEXTS));
  expect((await listZip(zip)).map(({ source }) => source.crc32)).toEqual(
    Object.values(TEXTS).map((text) => crc32(text)),
  );
  expect(zip.size < 10_000).toBe(deflate);
  expect(crc32(await bytesOf(await writeZip(files, { deflate })))).toBe(crc32(await bytesOf(zip)));
});
