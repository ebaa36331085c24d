/** The steps that a remesh of triangles and one of splats have in common. */
import type { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { releaseMesh, type GpuMesh } from '../../engine/mesh/gpu-mesh.ts';
import { remesh, type Remeshed } from '../../engine/remesh/remesh.ts';
import type { RemeshSource } from '../../engine/remesh/source.ts';
import { simplifyPainted, simplifySolid, type SimplifyGoal } from '../../engine/simplify/simplify.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import {
  inVoxels,
  usesMillimetres,
  type PrintedSize,
  type RemeshRequest,
} from '../../geometry/meshes/remesh-request.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { Workbench } from '../workbench.ts';
import { firstScale, printedSize, type Stance } from './remesh-source.ts';
import type { RemeshReport } from './remesh.ts';
import type { SolidFile } from './solid-file.ts';
import type { SolidPreview } from './solid-preview.ts';

export interface RemakeOrder {
  readonly workbench: Workbench;
  readonly engine: Engine;
  readonly model: Model;
  readonly request: RemeshRequest;
  readonly stance: Stance;
  /** It gets the result as soon as that is on the GPU. */
  readonly preview?: SolidPreview;
  /** It is released once the result is in the scene. */
  readonly held: HandleGroup;
}

/** A result that is not in the scene yet. */
export type Remade = SolidFile & Omit<RemeshReport, 'node' | 'seconds' | 'millimetresPerUnit' | 'millilitres'>;

/** In voxels: how far merging flat regions may move the surface. */
const MERGE_ERROR = 0.1;
/** A result whose size is further than this share from the one asked for is made again, with its lengths put right. */
const SIZE_TOLERANCE = 0.01;
const MAX_RUNS = 3;

export function hold(held: HandleGroup, mesh: GpuMesh): GpuMesh {
  held.add({ release: () => releaseMesh(mesh) });
  return mesh;
}

/** Remeshes so that lengths in millimetres hold on a print of the size asked for. The caller must release the result. */
export async function remeshToSize(
  { engine: { gpu }, request, stance }: RemakeOrder,
  size: PrintedSize,
  inputFor: (settings: RemeshSettings) => Promise<[RemeshSource, Partial<RemeshSettings>]>,
  context: JobContext,
): Promise<Remeshed> {
  let scale = firstScale(request, stance, size.longestSide);
  for (let run = 1; ; run++) {
    const [source, settings] = await inputFor(inVoxels(request, printedSize(size, scale)));
    const solid = await remesh(gpu, { ...source, up: stance.up }, settings, context);
    if (request.size === undefined || !usesMillimetres(request) || run === MAX_RUNS) return solid;
    const fitted = request.size / bounds.longestSide(solid.mesh.bounds);
    if (Math.abs(fitted / scale - 1) < SIZE_TOLERANCE) return solid;
    releaseMesh(solid.mesh);
    scale = fitted;
  }
}

export interface Lightening extends Pick<RemeshSettings, 'faces' | 'merge'> {
  /** Gives a colour for each vertex of the whole solid. Only regions of one shade are then merged. It does not go with `faces`. */
  readonly paint?: () => Promise<ArrayBufferView<ArrayBuffer>>;
}

/**
 * With its flat regions merged, and then with no more triangles than asked for. It takes over the solid's mesh. If a painted
 * solid was merged, `origins` gives each vertex's earlier number.
 */
export async function lighten(
  gpu: Gpu,
  solid: Remeshed,
  { faces, merge, paint }: Lightening,
  context: JobContext,
): Promise<Remeshed & { origins?: Uint32Array }> {
  let { mesh, warnings } = solid;
  let origins: Uint32Array | undefined;
  const simplify = async (goal: SimplifyGoal): Promise<void> => {
    if (mesh.indices.size > gpu.memory.maxBindingSize)
      throw new RangeError(
        `${mesh.triangleCount} triangles are too many for this GPU to simplify; lower the resolution`,
      );
    const lighter = paint
      ? await simplifyPainted(gpu, mesh, { maxError: goal.maxError!, colors: await paint() }, context)
      : { mesh: await simplifySolid(gpu, mesh, goal, context), origins };
    releaseMesh(mesh);
    ({ mesh, origins } = lighter);
  };
  // Unmerged, it is still the solid that was asked for.
  const leaveUnmerged = (error: unknown): void => {
    if (!(error instanceof RangeError)) throw error;
    warnings = [...warnings, 'merged no flat regions, since the result is too large for that on this GPU'];
  };
  try {
    if (merge) await simplify({ maxError: MERGE_ERROR * solid.voxelSize }).catch(leaveUnmerged);
    if (faces) await simplify({ faces });
  } catch (error) {
    releaseMesh(mesh);
    throw error;
  }
  return { ...solid, mesh, warnings, origins };
}

/** The report's figures that the engine knows. */
export function figuresOf(
  { voxelSize, drains, dropped, struts, thickened, pieces }: Remeshed,
  components = pieces.length,
): Pick<Remade, 'voxelSize' | 'drains' | 'dropped' | 'struts' | 'thickened' | 'pieces'> {
  const cavities = pieces.filter(({ isCavity }) => isCavity).length;
  return { voxelSize, drains, dropped, struts, thickened, pieces: Math.max(1, components - cavities) };
}
