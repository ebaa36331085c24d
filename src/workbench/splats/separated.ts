import { decodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import type { SceneNode } from '../../scene/document.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { bytesOf, editsOf } from './masks.ts';
import { assetsOfNode } from './residency.ts';
import type { Target } from './targets.ts';

/** The splats of a target's files that belong to no object, since the one that had them was deleted. */
async function ownerless(
  { node, edits, count }: Target,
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
    left = masks.intersection(left, decodeMask(await bytesOf(separated), count));
  }
  return left;
}

/**
 * For each target, the separated splats that count as deleted from it and that Restore gives back to it: those whose
 * own object is gone. Of the targets that share a file, only the first gets them.
 */
export function reclaimable(targets: readonly Target[]): Promise<(masks.Mask | undefined)[]> {
  return Promise.all(
    targets.map(async (target, index) => {
      if (!target.edits.separated) return undefined;
      const assets = assetsOfNode(target.node);
      const sharesFile = (node: SceneNode): boolean => assetsOfNode(node).some((asset) => assets.includes(asset));
      if (targets.slice(0, index).some(({ node }) => sharesFile(node))) return undefined;
      return ownerless(
        target,
        currentScene().nodes.filter((node) => node.id !== target.node.id && sharesFile(node)),
      );
    }),
  );
}
