/** The CPU's parts of making a mesh from a dense field, as they run in a worker. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import { findParts, keepParts } from '../../geometry/meshes/quad-parts.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { subtract, type Vec3 } from '../../geometry/maths/vec3.ts';
import { exportMesh } from '../export-mesh.ts';
import { describeMesh, type ModelInfo } from '../info.ts';
import { dropParts } from '../remesh/drop-parts.ts';
import { finishMesh } from '../remesh/finish.ts';

export interface FinishTask {
  readonly mesh: QuadMesh;
  readonly voxelSize: number;
  /** What the positions are stored relative to. */
  readonly origin: Vec3;
  readonly settings: Pick<RemeshSettings, 'mode' | 'hollow' | 'faces' | 'minPart' | 'drop'>;
}

/** Of the largest part's volume. Clumps of floaters are smaller. */
const LEAST_PART = 0.002;

/** Triangles without specks, and for a solid without cavities. */
export async function runFinishTask(
  { mesh, voxelSize, origin, settings }: FinishTask,
  onProgress: (share: number) => void,
): Promise<{ mesh: TriangleMesh; dropped: number }> {
  const found = findParts(mesh);
  const keepsCavities = settings.mode === 'shell' || settings.hollow !== undefined;
  const filled = keepParts(
    mesh,
    found,
    found.parts.map(({ volume }) => keepsCavities || volume > 0),
  );
  const drop = settings.drop?.map((point) => subtract(point, origin));
  const { mesh: quads, dropped } = dropParts(filled, { minPart: settings.minPart ?? LEAST_PART, drop });
  return { mesh: await finishMesh({ mesh: quads, voxelSize }, settings.faces, onProgress), dropped };
}

export interface WriteTask {
  readonly mesh: TriangleMesh & { readonly colors?: Uint8Array<ArrayBuffer> };
  readonly origin: Vec3;
}

export async function runWriteTask({ mesh, origin }: WriteTask): Promise<{ glb: Blob; after: ModelInfo }> {
  const glb = await exportMesh(mesh, 'glb', { transform: mat4.translation(origin) });
  return { glb, after: describeMesh(mesh, origin) };
}
