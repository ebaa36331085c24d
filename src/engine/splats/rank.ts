import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { countBindings, type Word } from '../primitives/count.ts';
import type { Sort } from '../primitives/sort.ts';
import type { Projected } from './project.ts';

/** The visible splats of all objects, front to back. A rank is a place in that order. */
export interface Ranked {
  readonly visible: Word & { readonly limit: number };
  readonly rankedFootprints: BufferHandle;
  readonly depthFromRank: BufferHandle;
  readonly slotFromRank: BufferHandle;
  /** How many tiles each splat's span covers. */
  readonly spanAreas: BufferHandle;
}

export type RankStage = (recorder: Recorder, projected: Projected, capacity: number) => Ranked;

const WORKGROUP_SIZE = 256;

/** The sort is stable, so splats at one depth keep the file's order and a picture never flickers between frames. */
export async function prepareRank(gpu: Gpu, sort: Sort): Promise<RankStage> {
  const gather = await gpu.kernels.compute({ name: 'splats/gather' });
  const footprintBytes = gather.struct('Footprint').size;

  return (recorder, { slotCount, depthKeys, footprintPages }, capacity) => {
    recorder.stage('depth sort');
    const visible = { buffer: recorder.scratch('visible splat count', 4), index: 0, limit: capacity };
    const { keys: depthFromRank, values: slotFromRank } = sort(recorder, {
      keys: depthKeys,
      count: slotCount,
      kept: visible,
    });

    recorder.stage('gather');
    const rankedFootprints = recorder.scratch('ranked splat footprints', footprintBytes * capacity);
    const spanAreas = recorder.scratch('splat span areas', 4 * capacity);
    for (const { buffer: footprints, first, count } of footprintPages) {
      const bindings = { page: { first, count }, slotFromRank, footprints, rankedFootprints, spanAreas };
      recorder.dispatch(
        gather,
        { ...bindings, ...countBindings(visible, footprints) },
        Math.ceil(capacity / WORKGROUP_SIZE),
      );
      recorder.free(footprints);
    }
    return { visible, rankedFootprints, depthFromRank, slotFromRank, spanAreas };
  };
}
