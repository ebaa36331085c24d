import { LIMITS, type NodeId } from '../../scene/document.ts';
import { together, updateNode } from '../../scene/edits.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';
import { addAsset, type AssetContent } from '../../storage/assets.ts';
import { addLoaded } from '../add-asset.ts';
import { adopt, discard, type LoadedAsset } from '../assets.ts';

/** So named, a coarse level that stays, after a cancel or a reload, is not taken for the whole scene. */
export const coarseName = (name: string): string => `${name} (coarse)`;

/**
 * Puts the finest level of detail in the place of the coarse one that the node `id` has shown so far, unless the user
 * has removed that.
 */
export function refine(
  id: NodeId,
  { name, ...content }: AssetContent & { readonly name: string },
  loaded: LoadedAsset,
  step: EditOptions & { readonly label: string },
): void {
  const node = currentScene().nodes.find((each) => each.id === id);
  if (!node) return discard(loaded);
  const { position, rotation, scale, group, locked, splatEdits } = node;
  // Edits name splats by their place in the coarse files, and so must stay with those.
  if (splatEdits || content.files.length > LIMITS.filesPerAsset)
    return void addLoaded(content, loaded, { ...step, node: { name, position, rotation, scale, group } });
  const asset = addAsset(content);
  const change = together(
    updateNode(id, { locked: undefined }),
    updateNode(id, { asset, locked, name: node.name === coarseName(name) ? name : node.name }),
  );
  adopt(asset, loaded);
  edit(step.label, change, step);
}
