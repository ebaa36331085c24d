/** The CPU's parts of a remesh, as they run in a worker: before the GPU's, and after. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { subtract, type Vec3 } from '../../geometry/maths/vec3.ts';
import { exportMesh } from '../export-mesh.ts';
import { describeMesh, type ModelInfo } from '../info.ts';
import { measureDeviation, type Deviation } from './deviation.ts';
import { dropParts } from './drop-parts.ts';
import { finishMesh } from './finish.ts';
import { prepareSource, type PreparedSource } from './prepare.ts';

export interface SourceTask {
  readonly mesh: TriangleMesh;
  /** What the mesh's positions are stored relative to. */
  readonly origin: Vec3;
  readonly settings: RemeshSettings;
}

export interface SourceOutcome {
  readonly source: PreparedSource;
  readonly before: ModelInfo;
}

export function runSourceTask({ mesh, origin, settings }: SourceTask): SourceOutcome {
  return { source: prepareSource(mesh, settings.mode, settings), before: describeMesh(mesh, origin) };
}

export interface ResultTask {
  readonly mesh: QuadMesh;
  readonly voxelSize: number;
  readonly source: PreparedSource;
  readonly origin: Vec3;
  readonly settings: RemeshSettings;
}

export interface ResultOutcome extends Deviation {
  readonly glb: Blob;
  readonly after: ModelInfo;
  /** How many parts. */
  readonly dropped: number;
}

export async function runResultTask(task: ResultTask, onProgress: (share: number) => void): Promise<ResultOutcome> {
  const { source, origin, voxelSize, settings } = task;
  const drop = settings.drop?.map((point) => subtract(point, origin));
  const { mesh: quads, dropped } = dropParts(task.mesh, { ...settings, drop });
  const mesh = await finishMesh({ mesh: quads, voxelSize }, settings.faces, (share) => onProgress(0.5 * share));
  onProgress(0.5);
  // Without the caps, so that a closed hole counts as the departure from the source that it is.
  const deviation = measureDeviation(mesh, { ...source, indices: source.indices.subarray(0, 3 * source.ownTriangles) });
  onProgress(0.8);
  const glb = await exportMesh(mesh, 'glb', { transform: mat4.translation(origin) });
  return { ...deviation, glb, dropped, after: describeMesh(mesh, origin) };
}
