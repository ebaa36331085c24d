import { expect, test } from 'vitest';
import { fileOf } from '../ops/test-files.ts';
import { announcesSplats } from './announces-splats.ts';
import { writeSplatPly } from './ply/write-splats.ts';
import { emptyBlock } from './splat-blocks.ts';

const plyOf = (...properties) =>
  `ply\nformat ascii 1.0\nelement vertex 0\n${properties.map((each) => `property ${each}\n`).join('')}end_header\n`;

test('splats show in the header of a PLY, plain or compressed, and points do not', async () => {
  const splats = await writeSplatPly({ count: 1, shDegree: 0, blocks: [emptyBlock(1, 0)] });
  const files = [splats, plyOf('uint packed_position'), plyOf('float x', 'float y', 'float z')];
  const answers = await Promise.all(files.map((content) => announcesSplats(fileOf('a.ply', content))));
  expect(answers).toEqual([true, true, false]);
});

test('a mesh announces none', async () => {
  expect(await announcesSplats(fileOf('a.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'))).toBe(false);
});
