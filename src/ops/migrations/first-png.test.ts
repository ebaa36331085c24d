import { expect, test } from 'vitest';
import { firstPngHash } from './first-png.ts';

// The hashes are those of the files that version 0.1.0 wrote. The large pictures take several blocks and chunks.
test.each([
  [1, 1, 255, '61329ba74c00684f098b423d5b89f00a273889e4b30e44c4739800c1ddcb60d8'],
  [700, 900, 255, '3a2632da496771aa2bc8b37e9a32902731b159d73e9f1bae1adecca797e5ee9a'],
  [513, 700, 9, '119f679acd0010ebe8173ae0f262cae3acba5f6a03f007cf2899ebcb46c7c7f9'],
])('a picture of %i x %i with an alpha of %i has the hash of the first PNG', async (width, height, alpha, hash) => {
  const pixels = new Uint8Array(4 * width * height).map((_, at) =>
    at % 4 === 3 ? alpha : at % 5000 < 2000 + (at >> 12) ? 80 : Math.imul(at, at * 7919) >>> 13,
  );
  expect(await firstPngHash({ width, height, pixels })).toBe(hash);
});
