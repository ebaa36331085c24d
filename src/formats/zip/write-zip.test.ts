import { crc32 } from 'node:zlib';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { listZip } from './directory.ts';
import { writeZip } from './write-zip.ts';

const entry = (path, text) => ({ path, blob: new Blob([text]), crc32: crc32(text) });

test('another reader finds the files', async () => {
  const zip = writeZip([entry('a.txt', 'first'), entry('földer/empty', ''), entry('b', 'third')]);
  const files = Object.entries(unzipSync(new Uint8Array(await zip.arrayBuffer())));
  expect(files.map(([path, bytes]) => [path, Buffer.from(bytes).toString()])).toEqual([
    ['a.txt', 'first'],
    ['földer/empty', ''],
    ['b', 'third'],
  ]);
  expect((await listZip(zip)).map(({ crc }) => crc)).toEqual(['first', '', 'third'].map((text) => crc32(text)));
});
