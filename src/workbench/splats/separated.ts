import { decodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { bytesOf, editsOf } from '../../runtime/splats/stored-edits.ts';
import type { SceneNode } from '../../scene/document.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import type { Workbench } from '../workbench.ts';
import type { EditTarget } from './targets.ts';

/** The splats of a target's files that belong to no object, since the one that had them was deleted. */
async function ownerless(
  workbench: Workbench,
  { node, edits, count }: EditTarget,
  others: readonly SceneNode[],
): Promise<masks.Mask | undefined> {
  const assets = assetsOfNode(node);
  // Merging numbers a file's splats anew, so the masks of merged parts cannot be compared.
  const isComparable = (other: SceneNode): boolean => String(assetsOfNode(other)) === String(assets);
  if (new Set(assets).size < assets.length || !others.every(isComparable)) return undefined;
  let left = edits.separated;
  for (const other of others) {
    const { separated } = editsOf(other);
    if (!left || !separated) return undefined;
    left = masks.intersection(left, decodeMask(await bytesOf(workbench.runtime, separated), count));
  }
  return left;
}

/**
 * For each target, the separated splats that count as deleted from it and that Restore gives back to it: those whose
 * own object is gone. Of the targets that share a file, only the first gets them.
 */
export function reclaimable(workbench: Workbench, targets: readonly EditTarget[]): Promise<(masks.Mask | undefined)[]> {
  return Promise.all(
    targets.map(async (target, index) => {
      if (!target.edits.separated) return undefined;
      const assets = assetsOfNode(target.node);
      const sharesFile = (node: SceneNode): boolean => assetsOfNode(node).some((asset) => assets.includes(asset));
      if (targets.slice(0, index).some(({ node }) => sharesFile(node))) return undefined;
      return ownerless(
        workbench,
        target,
        workbench.scene.nodes.filter((node) => node.id !== target.node.id && sharesFile(node)),
      );
    }),
  );
}
