import { readCameras } from '../../formats/cameras/read.ts';
import { baseName } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { modelBounds, nodeInfo } from '../../runtime/node-bounds.ts';
import type { NodeId } from '../../scene/document.ts';
import type { EditOptions } from '../../scene/history.ts';
import { addImportedViews } from '../../scene/imported-views.ts';
import { nodesUnder } from '../../scene/outline.ts';
import { goToView } from '../editing/saved-views.ts';
import { selectedIds } from '../selection.ts';
import type { Workbench } from '../workbench.ts';

/**
 * Adds a trainer's cameras as saved views, and with `look` looks through the first. They are in the coordinates of a splat file, so
 * they follow the one that came with them, or else the selected object, or else the last splats in the scene.
 */
export async function openCameras(
  workbench: Workbench,
  file: SourceFile,
  opened: readonly NodeId[],
  { look, ...options }: EditOptions & { readonly look: boolean },
): Promise<void> {
  const cameras = (await readCameras(file)).map(({ name = '', worldFromView, height, fy }) => ({
    name,
    modelFromView: worldFromView,
    lens: { fieldOfViewRadians: 2 * Math.atan(height / (2 * fy)) },
  }));
  const scene = workbench.scene;
  const among =
    [opened, selectedIds(workbench)].map((ids) => nodesUnder(scene, ids)).find((nodes) => nodes.length > 0) ??
    scene.nodes;
  const holder = among.findLast((node) => nodeInfo(workbench.runtime, node)?.splats) ?? among.at(-1);
  if (!holder) throw new Error(`${baseName(file.path)}: it holds only cameras. Open their scene first`);
  workbench.history.edit(
    `Open ${baseName(file.path)}`,
    addImportedViews(holder.id, modelBounds(workbench.runtime, holder), cameras),
    options,
  );
  const first = workbench.scene.savedViews.at(scene.savedViews.length);
  if (first && look) goToView(workbench, first.id);
}
