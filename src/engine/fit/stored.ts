/** Between trainable splats and the pages that the viewport draws. */
import { halvesPerRow, LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import { shValueCount, type ShDegree } from '../../geometry/splats/splats.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareSort } from '../primitives/sort.ts';
import type { GpuSplatPage, GpuSplats } from '../splats/gpu-splats.ts';
import { splatWorkgroups } from './differentiable.ts';
import { SplatParameters } from './parameters.ts';

const constants = { LOG_SCALE_RANGE };

const rowOf = (degree: ShDegree): { shValues: number; wordsPerRow: number } => ({
  shValues: shValueCount(degree),
  wordsPerRow: halvesPerRow(degree) / 2,
});

export interface Choice {
  /** At most as many as the sets hold. */
  readonly count: number;
  /** A float for each slot of the sets. Without it, all splats are equally likely. */
  readonly contributions?: BufferHandle;
}

/** A sample of the sets' splats, weighted by contribution, as new parameters. */
export async function chooseFromStored(gpu: Gpu, sets: readonly GpuSplats[], choice: Choice): Promise<SplatParameters> {
  const [rank, copy, sort] = await Promise.all([
    gpu.kernels.compute({ name: 'fit/from_stored', entry: 'rank', constants }),
    gpu.kernels.compute({ name: 'fit/from_stored', entry: 'copy', constants }),
    prepareSort(gpu),
  ]);
  const shDegree = Math.max(...sets.map((set) => set.shDegree)) as ShDegree;
  const parameters = new SplatParameters(gpu, { capacity: choice.count, shDegree, origin: sets[0].origin });
  parameters.count = choice.count;
  const slots = sets.reduce((sum, set) => sum + set.slotCount, 0);
  const onPages = (recorder: Recorder, kernel: Kernel, bindings: Bindings, threads?: number): void => {
    let firstSlot = 0;
    for (const { pages, origin, hasPalette, shDegree: degree } of sets) {
      for (const { count, ...stored } of pages) {
        const page = {
          ...rowOf(degree),
          shift: vec3.subtract(origin, parameters.origin),
          firstSlot,
          count,
          hasPalette,
        };
        recorder.dispatch(kernel, { ...bindings, ...stored, page }, splatWorkgroups(threads ?? count));
        firstSlot += count;
      }
    }
  };
  try {
    gpu.submit('choose splats', (recorder) => {
      const keys = recorder.scratch('splat merits', 4 * slots);
      const contributions = choice.contributions ?? recorder.scratch('equal contributions', 4 * slots);
      if (!choice.contributions) recorder.clear(contributions);
      onPages(recorder, rank, { keys, contributions });
      const { values: chosen } = sort(recorder, { keys, count: slots });
      for (const { bindings, count } of parameters.pages) onPages(recorder, copy, { ...bindings, chosen }, count);
    });
    return parameters;
  } catch (error) {
    parameters.release();
    throw error;
  }
}

/** The pages have the parameters' ranges, SH degree and origin, and no palette. Slots that are not in use become empty. */
export type WriteStored = (recorder: Recorder, parameters: SplatParameters, pages: readonly GpuSplatPage[]) => void;

export async function prepareWriteStored(gpu: Gpu): Promise<WriteStored> {
  const kernel = await gpu.kernels.compute({ name: 'fit/to_stored', constants });
  return (recorder, parameters, pages) =>
    parameters.pages.forEach(({ bindings }, i) => {
      const { count, ...stored } = pages[i];
      const page = { ...rowOf(parameters.shDegree), count };
      recorder.dispatch(kernel, { ...bindings, ...stored, page }, splatWorkgroups(count));
    });
}
