import type { PartEdits } from '../geometry/models/arrange.ts';
import type { PartId } from '../geometry/models/parts.ts';
import { renumberedEdits } from '../geometry/models/renumber-parts.ts';
import { anchorAt, assembledAnchor, withAnchors, type AnchoredScene } from './anchors.ts';
import type { NodeId, Scene, SceneNode } from './document.ts';

/** A removed part that stays, such as the joint of a skin, has nothing left to hide. */
const withoutRemovals = (edits: PartEdits = {}): PartEdits =>
  Object.fromEntries(Object.entries(edits).filter(([, { hidden, deleted }]) => !hidden && !deleted));

/**
 * The scene for nodes whose assets have lost parts, given for each the new id of every old part. An anchor whose part
 * has none stays where it is, and a recipe that named such parts is forgotten.
 */
export function withNewPartIds(
  within: AnchoredScene,
  newIds: ReadonlyMap<NodeId | undefined, ArrayLike<PartId>>,
): Scene {
  const { scene } = within;
  const renumbered = ({ parts: edits, recipe, ...node }: SceneNode): SceneNode => {
    const parts = newIds.has(node.id) ? renumberedEdits(withoutRemovals(edits), newIds.get(node.id)!) : edits;
    const isStale = recipe?.parts && newIds.has(recipe.source);
    return { ...node, ...(parts && { parts }), ...(recipe && !isStale && { recipe }) };
  };
  return {
    ...scene,
    nodes: scene.nodes.map(renumbered),
    ...withAnchors(scene, (anchor) => {
      if (anchor.part === undefined || !newIds.has(anchor.node)) return anchor;
      const part = newIds.get(anchor.node)![anchor.part];
      return part >= 0
        ? { ...anchor, part }
        : anchorAt(within, { node: anchor.node, point: assembledAnchor(within, anchor) });
    }),
  };
}
