import { expect, test } from 'vitest';
import { hashBlob } from './hash.ts';

async function webCryptoHash(blob: Blob): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await blob.arrayBuffer()));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

test('2,000 files that are asked for at once each get their own hash', async () => {
  // Some are long enough to go to the worker.
  const blobs = Array.from({ length: 2000 }, (_, i) => new Blob([`${i},`.repeat(i % 500 === 1 ? 4_000_000 : i % 7)]));
  expect(await Promise.all(blobs.map(hashBlob))).toEqual(await Promise.all(blobs.map(webCryptoHash)));
});
