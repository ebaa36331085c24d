import { inflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { deflateRuns, LAST_BLOCK } from './deflate-runs.ts';

const random = seededRandom(1);
const repeated = (lengths) => Buffer.concat(lengths.map((length, i) => Buffer.alloc(length, i)));

const PIECES = {
  'one byte': Buffer.of(7),
  noise: Buffer.from(Array.from({ length: 5000 }, () => 256 * random())),
  'runs of every length': repeated(Array.from({ length: 530 }, (_, i) => i + 1)),
  // Counts that double make the deepest tree, and shuffling keeps them from being runs.
  'a tree too deep': repeated(Array.from({ length: 18 }, (_, i) => 2 ** i)).map(
    (_, i, all) => all[(i * 100_003) % all.length],
  ),
};

test('zlib inflates each piece, and all of them joined', () => {
  for (const pieces of [...Object.values(PIECES).map((piece) => [piece]), Object.values(PIECES)]) {
    const inflated = inflateRawSync(Buffer.concat([...pieces.map(deflateRuns), LAST_BLOCK]));
    expect(inflated.equals(Buffer.concat(pieces))).toBe(true);
  }
});

test('a flat area takes next to nothing, and four values take two bits each', () => {
  expect(deflateRuns(new Uint8Array(100_000)).length).toBeLessThan(400);
  expect(deflateRuns(Uint8Array.from({ length: 100_000 }, () => 4 * random())).length).toBeLessThan(29_000);
});
