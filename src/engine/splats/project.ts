import { SH_ROWS_PER_GROUP, SH_TABLE_WORDS } from '../../geometry/splats/code-sh.ts';
import { LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import { MAX_SECTIONS } from '../../geometry/meshes/section.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { allocatePages, type ArrayPage } from '../gpu/paged-array.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import { codedShOf, type SplatRange } from './gpu-splats.ts';
import type { Region } from './tiles.ts';
import { objectUniforms, viewUniforms, type SplatObject, type SplatView } from './view-uniforms.ts';

export type { SplatObject, SplatView };

/** Both are indexed by slot: the objects' splats numbered one after another. */
export interface Projected {
  readonly slotCount: number;
  readonly depthKeys: BufferHandle;
  readonly footprintPages: readonly ArrayPage[];
}

export interface ProjectStage {
  readonly footprintBytes: number;
  record(recorder: Recorder, view: SplatView, region: Region, pageBytes: number): Projected;
}

const WORKGROUP_SIZE = 128;
const RANGES_PER_RUN = 24;

export const slotCountOf = (objects: readonly SplatObject[]): number =>
  objects.reduce((sum, { splats }) => sum + splats.slotCount, 0);

/** Takes from the end of `waiting` what one dispatch can project into `room` footprints. */
function takeRanges(waiting: SplatRange[], room: number): { ranges: StructFields[]; count: number } {
  const ranges: StructFields[] = [];
  let count = 0;
  while (waiting.length > 0 && ranges.length < RANGES_PER_RUN && count < room) {
    const { first, count: length, weight } = waiting.pop()!;
    const taken = Math.min(length, room - count);
    if (taken < length) waiting.push({ first: first + taken, count: length - taken, weight });
    ranges.push({ endThread: count + taken, storedOffset: first - count, weight });
    count += taken;
  }
  return { ranges, count };
}

export async function prepareProject(gpu: Gpu): Promise<ProjectStage> {
  const kernel = await gpu.kernels.compute({
    name: 'splats/project',
    constants: {
      LOG_SCALE_RANGE,
      MAX_SECTIONS: `${MAX_SECTIONS}u`,
      RANGES_PER_RUN: `${RANGES_PER_RUN}u`,
      SH_TABLE_WORDS: `${SH_TABLE_WORDS}u`,
      SH_ROWS_PER_GROUP: `${SH_ROWS_PER_GROUP}u`,
    },
  });
  const footprintBytes = kernel.struct('Footprint').size;

  const record: ProjectStage['record'] = (recorder, splatView, region, pageBytes) => {
    const { objects } = splatView;
    const slotCount = slotCountOf(objects);
    const depthKeys = recorder.scratch('splat depth keys', 4 * slotCount);
    const footprintPages = allocatePages({ length: slotCount, stride: footprintBytes, pageBytes }, (size) =>
      recorder.scratch('splat footprints', size),
    );
    const view = { ...viewUniforms(splatView), region };

    let firstSlot = 0;
    for (const object of objects) {
      const placement = objectUniforms(splatView, object);
      for (const page of object.splats.pages) {
        const { count: pageCount, storedCenters, storedShapes } = page;
        const coded = codedShOf(page);
        const sh = coded?.buffer ?? page.storedSh;
        const stored = { storedCenters, storedShapes, storedSh: sh, codedSh: sh };
        const waiting = page.ranges?.toReversed() ?? [{ first: 0, count: pageCount, weight: 1 }];
        for (const endSlot = firstSlot + pageCount; firstSlot < endSlot;) {
          const target = footprintPages[Math.floor(firstSlot / footprintPages[0].count)];
          const firstFootprint = firstSlot - target.first;
          const { ranges, count } = takeRanges(waiting, target.count - firstFootprint);
          const run = { ...placement, count, ranges, firstFootprint, firstSlot, codedShRows: coded?.rows ?? 0 };
          recorder.dispatch(
            kernel,
            { ...stored, view, run, depthKeys, footprints: target.buffer },
            Math.ceil(count / WORKGROUP_SIZE),
          );
          firstSlot += count;
        }
      }
    }
    return { slotCount, depthKeys, footprintPages };
  };
  return { footprintBytes, record };
}
