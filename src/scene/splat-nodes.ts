import type { AssetId, SceneNode } from './document.ts';

/** The models that a node shows: its own, then those merged into it. */
export const assetsOfNode = ({ asset, splatEdits }: SceneNode): AssetId[] => [
  asset,
  ...(splatEdits?.joined ?? []).map((part) => part.asset),
];

const editKeys = new WeakMap<SceneNode, string>();

/** Equal for nodes whose splats are the same. The schema makes a node's parts anew at each change to it. */
export function editKeyOf(node: SceneNode): string {
  if (!editKeys.has(node)) editKeys.set(node, JSON.stringify([node.asset, node.splatEdits]));
  return editKeys.get(node)!;
}
