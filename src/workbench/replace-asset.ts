import type { JobContext } from '../geometry/work/control.ts';
import { discard } from '../runtime/models.ts';
import type { SceneNode } from '../scene/document.ts';
import { updateNode } from '../scene/edits.ts';
import type { AssetContent } from '../storage/assets.ts';
import type { Workbench } from './workbench.ts';

/** Gives a node another asset with the same parts, as one undo step. */
export async function replaceAsset(
  workbench: Workbench,
  { id, name, asset }: SceneNode,
  content: AssetContent,
  label: string,
  context: JobContext,
): Promise<void> {
  const loaded = await workbench.runtime.models.load(name, content, context);
  const next = workbench.files.add(content);
  const change = updateNode(id, { asset: next });
  try {
    if (!workbench.scene.nodes.some((node) => node.id === id && node.asset === asset))
      throw new Error(`${name}: it was changed or deleted meanwhile.`);
    change(workbench.scene);
  } catch (error) {
    discard(loaded);
    throw error;
  }
  workbench.runtime.models.adopt(next, loaded);
  workbench.history.edit(label, change);
}
