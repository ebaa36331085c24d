import type { Camera } from '../../geometry/camera.ts';
import * as mat4 from '../../geometry/mat4.ts';
import { halvesPerRow, LOG_SCALE_RANGE } from '../../geometry/pack-splats.ts';
import type { ShDegree } from '../../geometry/splats.ts';
import * as vec3 from '../../geometry/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { allocatePages, type ArrayPage } from '../gpu/paged-array.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { GpuSplats } from './gpu-splats.ts';
import type { Region } from './tiles.ts';

export interface SplatObject {
  readonly splats: GpuSplats;
  readonly worldFromModel: mat4.Mat4;
}

export interface SplatView {
  readonly objects: readonly SplatObject[];
  readonly camera: Camera;
  readonly splatScale: number;
  readonly maxShDegree: ShDegree;
}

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

export const slotCountOf = (objects: readonly SplatObject[]): number =>
  objects.reduce((sum, { splats }) => sum + splats.slotCount, 0);

/** An upper bound on the largest singular value (Gershgorin's, on M'M), exact for rotations with scales. */
function stretchOf(matrix: mat4.Mat4): number {
  const axes = [0, 1, 2].map((index) => mat4.column(matrix, index));
  return Math.sqrt(
    Math.max(...axes.map((axis) => axes.reduce((sum, other) => sum + Math.abs(vec3.dot(axis, other)), 0))),
  );
}

export async function prepareProject(gpu: Gpu): Promise<ProjectStage> {
  const kernel = await gpu.kernels.compute({ name: 'splats/project', constants: { LOG_SCALE_RANGE } });
  const footprintBytes = kernel.struct('Footprint').size;

  const record: ProjectStage['record'] = (
    recorder,
    { objects, camera, splatScale, maxShDegree },
    region,
    pageBytes,
  ) => {
    const slotCount = slotCountOf(objects);
    const depthKeys = recorder.scratch('splat depth keys', 4 * slotCount);
    const footprintPages = allocatePages({ length: slotCount, stride: footprintBytes, pageBytes }, (size) =>
      recorder.scratch('splat footprints', size),
    );
    const { fx, fy, width, height, near } = camera;
    const view = { region, focalPx: [fx, fy], sizePx: [width, height], near, splatScale };
    const viewFromWorld = mat4.invert(camera.worldFromView);

    let firstSlot = 0;
    for (const { splats, worldFromModel } of objects) {
      const viewFromStored = mat4.multiply(
        viewFromWorld,
        mat4.multiply(worldFromModel, mat4.translation(splats.origin)),
      );
      const cameraPosition = mat4.column(mat4.invert(viewFromStored), 3);
      const placement = {
        viewFromStored,
        cameraPosition,
        stretch: stretchOf(viewFromStored),
        // An object scaled flat has no directions of its own to look up.
        shDegree: cameraPosition.every(Number.isFinite) ? Math.min(splats.shDegree, maxShDegree) : 0,
        shQuadsPerRow: halvesPerRow(splats.shDegree) / 8,
        hasPalette: splats.hasPalette,
      };
      for (const { count: pageCount, ...stored } of splats.pages) {
        for (let firstStored = 0; firstStored < pageCount;) {
          const target = footprintPages[Math.floor(firstSlot / footprintPages[0].count)];
          const firstFootprint = firstSlot - target.first;
          const count = Math.min(pageCount - firstStored, target.count - firstFootprint);
          const run = { ...placement, count, firstStored, firstFootprint, firstSlot };
          recorder.dispatch(
            kernel,
            { ...stored, view, run, depthKeys, footprints: target.buffer },
            Math.ceil(count / WORKGROUP_SIZE),
          );
          firstStored += count;
          firstSlot += count;
        }
      }
    }
    return { slotCount, depthKeys, footprintPages };
  };
  return { footprintBytes, record };
}
