import * as mat4 from '../geometry/mat4.ts';
import { mergeTriangles } from '../geometry/merge-triangles.ts';
import { exportMesh } from '../ops/export-mesh.ts';
import type { NodeId } from '../scene/document.ts';
import { nodeById } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { assetModel } from './assets.ts';
import { runJob } from './jobs.ts';

export const EXPORT_FORMATS = ['glb', 'obj', 'ply', 'stl'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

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
  if (!EXPORT_FORMATS.includes(format)) throw new Error(`The format must be one of ${EXPORT_FORMATS.join(', ')}.`);
  return runJob(`Exporting ${node.name}`, async (context) => {
    const { mesh, origin } = mergeTriangles(await assetModel(node.asset, context));
    if (mesh.indices.length === 0) throw new Error(`${node.name}: it has no triangles to export.`);
    const transform = mat4.multiply(keepCoordinates ? mat4.IDENTITY : worldFromModel(node), mat4.translation(origin));
    const blob = await exportMesh(mesh, format, { transform });
    context.signal.throwIfAborted();
    return new File([blob], `${node.name.replace(/\.(glb|gltf|obj|ply|stl)$/i, '')}.${format}`, { type: blob.type });
  });
}
