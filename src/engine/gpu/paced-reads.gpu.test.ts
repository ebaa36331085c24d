import { expect, test } from 'vitest';
import { readPaced } from './paced-reads.ts';
import { PacedUploads, markAsReadFrom } from './paced-uploads.ts';
import { readWords, testBuffer, testGpu } from './test-gpu.ts';

const gpu = await testGpu({ portable: true });

test('a buffer of several pieces comes back whole', async () => {
  const words = new Uint32Array(2_750_001).map((_, i) => Math.imul(i, 0x9e3779b1));
  const buffer = testBuffer(gpu, words);
  const read = new Uint32Array(await readPaced(gpu, buffer, words.byteLength - 4));
  buffer.release();
  expect([read.length, read.every((word, i) => word === words[i])]).toEqual([words.length - 1, true]);
});

test('an array is copied from the buffer that it came from, for as long as that lives', async () => {
  const [array, twin] = [Uint32Array.of(1, 2), testBuffer(gpu, Uint32Array.of(3, 4))];
  markAsReadFrom(array, twin);
  const upload = async () => {
    const buffer = new PacedUploads(gpu).add({ label: 'copy', owner: 'test' }, array);
    return [...(await readWords(gpu, buffer).finally(() => buffer.release()))];
  };
  expect(await upload()).toEqual([3, 4]);
  twin.release();
  expect(await upload()).toEqual([1, 2]);
});
