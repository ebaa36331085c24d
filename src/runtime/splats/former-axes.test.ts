import { gunzipSync, gzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { framingBounds } from '../../geometry/models/model.ts';
import { editSplats } from '../../geometry/splats/edit-splats.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { exportSplats } from '../../ops/export-splats.ts';
import { openStreams } from '../../ops/open.ts';
import { assetOf, bytesOf, fileOf, open, splatsOf } from '../../ops/test-files.ts';
import { expectSame } from '../../ops/test-same-splats.ts';
import { roughBounds } from '../../scene/rough-bounds.ts';
import { withFormerAxes } from './former-axes.ts';
import { editsOf } from './stored-edits.ts';

test.each([6, 12])(
  'a scene stored before SPZ system %i was understood keeps its splats where they were',
  async (system) => {
    const stream = { count: 20, shDegree: 2, blocks: [randomSplats({ count: 20, seed: 1, shDegree: 2 })] };
    // Without its extension, the file reads as it did in the first release.
    const plain = { path: 'a.spz', blob: await exportSplats([{ stream }], 'spz') };
    const bytes = gunzipSync(await bytesOf(plain));
    bytes[14] |= 2;
    const file = fileOf(
      'a.spz',
      gzipSync(Buffer.concat([bytes, new Uint8Array(Uint32Array.of(0xadbe0003, 4, system).buffer)])),
    );
    const model = await open(file);
    const storedWith = (reading) => ({
      assets: { a: { bounds: roughBounds(framingBounds(reading)) } },
      nodes: [{ asset: 'a' }],
    });

    const [node] = withFormerAxes(storedWith(await open(plain)), () => model).nodes;
    const [edited] = await editSplats(async () => (await openStreams(assetOf(file))).streams, editsOf(node));
    const { positions, sh } = await splatsOf(plain);
    expectSame(await splatsOf({ path: 'b.ply', blob: await exportSplats([{ stream: edited }], 'ply') }), {
      positions,
      sh,
    });
    expect(withFormerAxes(storedWith(model), () => model).nodes).toEqual([{ asset: 'a' }]);
  },
);
