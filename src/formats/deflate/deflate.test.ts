import { gunzipSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { adler32 } from 'hash-wasm';
import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { blobSpool } from '../bytes/spool.ts';
import { ALONE, inOrder } from '../team/team.ts';
import { asGzip, joinDeflated } from './join.ts';
import { deflatePiece } from './piece.ts';
import { deflateZlib, joinZlib } from './zlib.ts';

/** From flat to noise, and from empty to several of the encoder's blocks. */
const pieces = fc
  .array(fc.tuple(fc.oneof(fc.nat(40), fc.nat(150_000)), fc.constantFrom(1, 3, 40, 256)), { maxLength: 4 })
  .map((shapes) =>
    shapes.map(([length, values]) => {
      const random = seededRandom(length);
      return new Uint8Array(length).map(() => values * random());
    }),
  );

async function* each(items) {
  yield* items;
}

test('zlib inflates joined pieces, and agrees with their checksums', async () => {
  const property = fc.asyncProperty(pieces, async (plain) => {
    const gzip = new Blob(
      asGzip(
        await joinDeflated(
          inOrder(
            ALONE,
            'deflate',
            plain.map((bytes, i) => ({ plain: bytes, isThorough: i % 2 === 0 })),
          ),
          blobSpool(),
        ),
      ),
    );
    expect(gunzipSync(await gzip.arrayBuffer()).equals(Buffer.concat(plain))).toBe(true);
    const summed = async (bytes) => ({
      ...(await deflatePiece({ plain: bytes })),
      adler32: parseInt(await adler32(bytes), 16),
    });
    for (const stream of [deflateZlib(each(plain)), joinZlib(each(plain.map(summed)))]) {
      const parts = [];
      for await (const bytes of stream) parts.push(bytes);
      expect(inflateSync(Buffer.concat(parts)).equals(Buffer.concat(plain))).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_ROUNDS ?? 12) });
});
