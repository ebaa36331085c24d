import { expect, test } from 'vitest';
import { listZip } from './directory.ts';
import { unzip } from './unzip.ts';
import { writeZip } from './write-zip.ts';

// In the browser, because Node's blobs end at 4 GiB. The large one repeats a small one, and is never read whole.
test.runIf(import.meta.env.RUNS_ALL)('files of over 4 GiB, and those behind them, are found again', async () => {
  const large = new Blob([...Array(4097).fill(new Blob([new Uint8Array(2 ** 20)])), 'end']);
  const blobs = [new Blob(['first']), large, new Blob(['last'])];
  const zip = await writeZip(blobs.map((blob, index) => ({ path: `${index}`, blob, crc32: 0 })));
  const files = await unzip(zip, await listZip(zip), { progress() {} });
  expect(files.map(({ blob }) => blob.size)).toEqual(blobs.map(({ size }) => size));
  expect(await Promise.all(files.map(({ blob }) => blob.slice(-3).text()))).toEqual(['rst', 'end', 'ast']);
});
