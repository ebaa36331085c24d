import { expect, test } from 'vitest';
import { readHdr } from './read.ts';

const hdr = (size: string, bytes: number[], format = 'FORMAT=32-bit_rle_rgbe\n') =>
  new Blob([`#?RADIANCE\n# a comment\n${format}\n${size}\n`, new Uint8Array(bytes)]);
const reds = async (blob: Blob) => [...(await readHdr(blob)).rgb].filter((_, i) => i % 3 === 0);
const pixel = (red: number) => [red, 0, 0, 136];

test('plain pixels are mantissas under a shared exponent', async () => {
  const { width, height, rgb } = await readHdr(hdr('-Y 1 +X 3', [128, 64, 32, 129, 128, 0, 0, 145, 9, 9, 9, 0]));
  expect([width, height, ...rgb]).toEqual([3, 1, 1, 0.5, 0.25, 65536, 0, 0, 0, 0, 0]);
});

test('both kinds of run, and both orders of rows and columns', async () => {
  const coded = [2, 2, 0, 8, 3, 5, 6, 7, 133, 9, 136, 0, 136, 0, 136, 136];
  const repeated = [...pixel(4), 1, 1, 1, 7];
  expect(await reds(hdr('-Y 2 +X 8', [...coded, ...repeated]))).toEqual([5, 6, 7, 9, 9, 9, 9, 9, ...Array(8).fill(4)]);
  expect(await reds(hdr('+Y 2 -X 2', [3, 4, 5, 6].flatMap(pixel), ''))).toEqual([6, 5, 4, 3]);
});

test('a picture too wide for a texture keeps its mean', async () => {
  const columns = Array.from({ length: 4099 }, (_, x) => pixel(x % 2 ? 30 : 10));
  const values = await reds(hdr('-Y 1 +X 4099', columns.flat()));
  expect(values).toEqual([...Array(2049).fill(20), 10]);
});

test.each([
  [hdr('-Y 2 +X 1', pixel(3)), /cut off/],
  [hdr('-Y 1 +X 8', [2, 2, 0, 8, 136, 1, 136, 1, 136, 1, 8, 136]), /cut off/],
  [hdr('-Y 1 +X 8', [2, 2, 0, 8, 137, 1]), /does not fit its row/],
  [hdr('-Y 1 +X 2', [...pixel(3), 1, 1, 1, 2]), /does not fit its row/],
  [hdr('-Y 0 +X 8', []), /each side must be/],
  [hdr('-Y 99999999 +X 8', []), /each side must be/],
  [hdr('+X 1 -Y 1', pixel(3)), /gives its size as/],
  [hdr('-Y 1 +X 1', pixel(3), 'FORMAT=32-bit_rle_xyze\n'), /reads RGBE/],
  [new Blob(['#?RADIANCE\n']), /header has no end/],
  [new Blob(['hello']), /not a Radiance/],
])('refusal %#', async (blob, reason) => {
  await expect(readHdr(blob)).rejects.toThrow(reason);
});
