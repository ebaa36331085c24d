import { read, write } from 'ktx-parse';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { fileOf, open } from '../../ops/test-files.ts';
import { withoutMetadata } from '../picture/without-metadata.ts';
import { stripedKtx2 } from './test-ktx2.ts';

const COLORS = [
  [200, 10, 30, 255],
  [1, 2, 250, 40],
];
const textured = (ktx2) =>
  open(
    fileOf('a.obj', 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n'),
    fileOf('a.mtl', 'newmtl m\nmap_Kd a.ktx2\n'),
    fileOf('a.ktx2', ktx2),
  );

test('Basis Universal becomes a PNG of the same pixels', async () => {
  const { images, warnings } = await textured(stripedKtx2(COLORS));
  const { width, height, data } = PNG.sync.read(Buffer.from(images[0].bytes));
  expect({ width, height, warnings }).toEqual({ width: 8, height: 4, warnings: [] });
  expect([...data.subarray(12, 20)]).toEqual(COLORS.flat());
});

test('one that is cut off or claims a huge size gives a warning', async () => {
  const huge = stripedKtx2(COLORS).fill(0x7f, 20, 28);
  for (const bytes of [stripedKtx2(COLORS).subarray(0, -9), huge])
    expect((await textured(bytes)).warnings).toEqual([expect.stringMatching(/"a.ktx2" is not shown/)]);
});

test('without its metadata it has the same pixels, and none of the command line that made it', async () => {
  const plain = stripedKtx2(COLORS);
  const tagged = write({ ...read(plain), keyValue: { KTXwriterScParams: '--in SECRET', place: 'SECRET' } });
  const stripped = await withoutMetadata(tagged);
  expect([tagged, stripped].map((bytes) => Buffer.from(bytes).includes('SECRET'))).toEqual([true, false]);
  expect((await textured(stripped)).images).toEqual((await textured(plain)).images);
  expect(await withoutMetadata(plain)).toBe(plain);
});
