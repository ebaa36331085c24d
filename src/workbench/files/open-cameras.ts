import { readCameras } from '../../formats/cameras/read.ts';
import { baseName, type SourceFile } from '../../formats/source.ts';
import { addImportedViews } from '../../scene/imported-views.ts';
import { nodesUnder } from '../../scene/outline.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';
import type { NodeId } from '../../scene/document.ts';
import { modelBounds, nodeInfo } from '../node-bounds.ts';
import { goToView } from '../editing/saved-views.ts';
import { chosenIds } from '../editing/select.ts';

/**
 * Adds a trainer's cameras as saved views, and with `look` looks through the first. They are in the coordinates of a splat file, so
 * they follow the one that came with them, or else the selected object, or else the last splats in the scene.
 */
export async function openCameras(
  file: SourceFile,
  opened: readonly NodeId[],
  { look, ...options }: EditOptions & { readonly look: boolean },
): Promise<void> {
  const cameras = (await readCameras(file)).map(({ name = '', worldFromView, height, fy }) => ({
    name,
    modelFromView: worldFromView,
    lens: { fieldOfViewRadians: 2 * Math.atan(height / (2 * fy)) },
  }));
  const scene = currentScene();
  const among =
    [opened, chosenIds()].map((ids) => nodesUnder(scene, ids)).find((nodes) => nodes.length > 0) ?? scene.nodes;
  const holder = among.findLast((node) => nodeInfo(node)?.splats) ?? among.at(-1);
  if (!holder) throw new Error(`${baseName(file.path)}: it holds only cameras. Open their scene first`);
  edit(`Open ${baseName(file.path)}`, addImportedViews(holder.id, modelBounds(holder), cameras), options);
  const first = currentScene().savedViews.at(scene.savedViews.length);
  if (first && look) goToView(first.id);
}
