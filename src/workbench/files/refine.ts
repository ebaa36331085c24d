import { discard, type LoadedAsset } from '../../runtime/models.ts';
import { LIMITS, type NodeId } from '../../scene/document.ts';
import { together, updateNode } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import type { AssetContent } from '../../storage/assets.ts';
import { addLoaded } from '../add-asset.ts';
import type { Workbench } from '../workbench.ts';

/** So named, a coarse level that stays, after a cancel or a reload, is not taken for the whole scene. */
export const coarseName = (name: string): string => `${name} (coarse)`;

/**
 * Puts the finest level of detail in the place of the coarse one that the node `id` has shown so far, unless the user
 * has removed that.
 */
export function refine(
  workbench: Workbench,
  id: NodeId,
  { name, ...content }: AssetContent & { readonly name: string },
  loaded: LoadedAsset,
  step: EditOptions & { readonly label: string },
): void {
  const node = workbench.scene.nodes.find((each) => each.id === id);
  if (!node) return discard(loaded);
  const { position, rotation, scale, group, locked, splatEdits } = node;
  // Edits name splats by their place in the coarse files, and so must stay with those.
  if (splatEdits || content.files.length > LIMITS.filesPerAsset)
    return void addLoaded(workbench, content, loaded, { ...step, node: { name, position, rotation, scale, group } });
  const asset = workbench.files.add(content);
  const change = together(
    updateNode(id, { locked: undefined }),
    updateNode(id, { asset, locked, name: node.name === coarseName(name) ? name : node.name }),
  );
  workbench.runtime.models.adopt(asset, loaded);
  workbench.history.edit(step.label, change, step);
}
