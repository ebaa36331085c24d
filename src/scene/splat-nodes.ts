import { onceForEach } from '../geometry/work/once-for-each.ts';
import type { AssetId, SceneNode } from './document.ts';

/** The models that a node shows: its own, then those merged into it. */
export const assetsOfNode = ({ asset, splatEdits }: SceneNode): AssetId[] => [
  asset,
  ...(splatEdits?.joined ?? []).map((part) => part.asset),
];

/** Equal for nodes whose splats are the same. The schema makes a node's values anew at each change to it. */
export const editKeyOf = onceForEach((node: SceneNode) => JSON.stringify([node.asset, node.splatEdits]));
