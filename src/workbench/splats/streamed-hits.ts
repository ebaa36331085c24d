/** Selects in a streamed object that is too large to load whole, by testing its finest files a few at a time. */
import pLimit from 'p-limit';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { prepareApply } from '../../engine/select/apply.ts';
import { prepareHits, type SplatTest } from '../../engine/select/hits.ts';
import { readMarked } from '../../engine/select/pages.ts';
import { windowOf } from '../../geometry/cameras/camera.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { mayReachUnitCube } from '../../geometry/splats/edited-levels.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { withMasks } from '../../geometry/splats/splat-edits.ts';
import type { SplatChunk } from '../../geometry/splats/splat-levels.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { Engine } from '../../runtime/engine.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { fetchSog } from '../../runtime/streaming/side-files.ts';
import { sighter } from '../../runtime/streaming/sight.ts';
import { StreamedAsset, unpackFile } from '../../runtime/streaming/streamed-asset.ts';
import type { SplatRegion } from './region.ts';
import type { EditTarget } from './targets.ts';

const FILES_AT_ONCE = 4;

/** These tell by a chunk's box whether it matters. Any other region would need every file. */
export const BOUNDED_SHAPES: readonly SplatRegion['shape'][] = ['box', 'sphere', 'rectangle', 'lasso', 'brush'];

function chunkTest(test: SplatTest, worldFromModel: mat4.Mat4): (chunk: SplatChunk) => unknown {
  if ('unitFromWorld' in test) {
    const unitFromModel = mat4.multiply(test.unitFromWorld, worldFromModel);
    return (chunk) => mayReachUnitCube(chunk, unitFromModel);
  }
  if (!('points' in test)) return () => true;
  const { min, max } = bounds.ofPositions(test.points.flatMap(([x, y]) => [x, y, 0]));
  const reach = (test.radiusPx ?? 0) + 1;
  const [x, y] = [min[0] - reach, min[1] - reach];
  return sighter(
    windowOf(test.camera, { x, y, width: max[0] + reach - x, height: max[1] + reach - y }),
    worldFromModel,
  );
}

/** The splats that are present and unlocked, and that meet the test. */
export async function streamedHits(
  { gpu, runtime }: Engine,
  { node, edits, worldFromModel }: EditTarget,
  test: SplatTest,
  context: JobContext,
): Promise<masks.Mask> {
  const content = runtime.files.content(node.asset);
  const { levels, files } = new StreamedAsset(node.asset, runtime.models.loaded(node.asset)!.levels!, content);
  const reached = new Set(levels.chunks.filter(chunkTest(test, worldFromModel)).map((chunk) => chunk.levels[0].file));
  const toTest = files.filter(({ index }) => reached.has(index));
  const steps = splitJob(
    context,
    toTest.map(({ count }) => count),
  );
  const [apply, mark] = await Promise.all([prepareApply(gpu), prepareHits(gpu)]);
  const found = masks.empty(levels.count);
  await pLimit(FILES_AT_ONCE).map(toTest, async (file, at) => {
    context.signal.throwIfAborted();
    const held = new HandleGroup();
    try {
      const { splats } = held.add(await unpackFile(gpu, file, await fetchSog(content, file.path, steps[at])));
      const { sets, copies } = apply(
        [splats],
        withMasks(edits, (mask) => masks.slice(mask, file.firstBit!, splats.slotCount)),
      );
      held.add(copies);
      const hits = await gpu.submit('select splats', (recorder) =>
        readMarked(recorder, splats.slotCount, (buffer) => mark(recorder, { sets, worldFromModel }, test, buffer)),
      );
      for (const index of masks.indices(masks.slice(hits, 0, file.count)))
        masks.fill(found, file.firstBit! + index, file.firstBit! + index + 1);
    } finally {
      held.release();
    }
  });
  return masks.without(found, edits.locked);
}
