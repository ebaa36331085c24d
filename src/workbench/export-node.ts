import * as mat4 from '../geometry/mat4.ts';
import { mergeTriangles } from '../geometry/merge-triangles.ts';
import { MESH_FORMATS, type MeshFormat } from '../ops/export-mesh.ts';
import { runInWorker } from '../ops/worker/pool.ts';
import type { NodeId } from '../scene/document.ts';
import { nodeById } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { assetModel } from './assets.ts';
import { runJob } from './jobs.ts';

export type ExportFormat = MeshFormat;

export interface ExportOptions {
  /** Writes the coordinates of the node's own file, rather than where it stands in the scene. */
  readonly keepCoordinates?: boolean;
}

/** A node's triangles as one mesh, without materials. */
export async function exportNode(
  id: NodeId,
  format: ExportFormat,
  { keepCoordinates }: ExportOptions = {},
): Promise<File> {
  const node = nodeById(currentScene(), id);
  if (!MESH_FORMATS.includes(format)) throw new Error(`The format must be one of ${MESH_FORMATS.join(', ')}.`);
  return runJob(`Exporting ${node.name}`, async (context) => {
    const { mesh, origin } = mergeTriangles(await assetModel(node.asset, context));
    if (mesh.indices.length === 0) throw new Error(`${node.name}: it has no triangles to export.`);
    const transform = mat4.multiply(keepCoordinates ? mat4.IDENTITY : worldFromModel(node), mat4.translation(origin));
    const blob = await runInWorker('export', [mesh, format, { transform }], context);
    return new File([blob], `${node.name.replace(/\.(glb|gltf|obj|ply|stl)$/i, '')}.${format}`, { type: blob.type });
  });
}
