import { expect, test } from 'vitest';
import { listZip } from '../../formats/zip/directory.ts';
import { unzipAll } from '../../formats/zip/unzip.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { streamsOf, type SplatSource } from '../edit-splats-task.ts';
import { exportSplats } from '../export-splats.ts';
import { asSogParts } from '../publish/sog-parts.ts';
import { assetOf } from '../test-files.ts';
import { cutIntoPieces } from './pieces.ts';

async function positionsOf(source: SplatSource): Promise<number[]> {
  const positions: number[] = [];
  for (const { blocks } of await streamsOf(source))
    for await (const block of blocks) positions.push(...block.positions);
  return positions;
}

test('the pieces of an edited scene have the splats of the whole, and only their own files', async () => {
  const sogs = [30, 50, 20].map(async (count) => {
    const zip = await exportSplats(
      [{ stream: { count, shDegree: 0, blocks: [randomSplats({ count, seed: count })] } }],
      'sog',
    );
    return unzipAll(zip, await listZip(zip));
  });
  const source: SplatSource = {
    assets: [assetOf(...asSogParts(await Promise.all(sogs)))],
    edits: {
      deleted: encodeMask(masks.range(100, 25, 85)),
      steps: [{ kind: 'crop', shape: 'box', matrix: scaling(1.1) }],
    },
  };
  const [pieces, whole] = [await cutIntoPieces(source), await positionsOf(source)];
  expect(pieces.map(({ assets }) => assets[0].files.length)).toEqual([6, 6, 6]);
  expect(whole.length / 3).toSatisfy((count: number) => count > 20 && count < 40);
  expect((await Promise.all(pieces.map(positionsOf))).flat()).toEqual(whole);
});
