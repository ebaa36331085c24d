/** What can be done to some parts of an object. Each is one undo step, and a part's descendants go with it. */
import { carriedAt } from '../../geometry/animation/carried.ts';
import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { partState, type PartEdit } from '../../geometry/models/arrange.ts';
import { childParts, NO_PART, partsBelow, type PartId } from '../../geometry/models/parts.ts';
import { IDENTITY_TRANSFORM, type NodeId, type SceneNode } from '../../scene/document.ts';
import { nodeById, together, updateItems, updateNode } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { motionIn, movedBy, verbOf } from '../../scene/item-transforms.ts';
import { updateParts } from '../../scene/part-edits.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { mergedMaterial, type MaterialOptions } from '../editing/materials.ts';
import type { MoveOptions } from '../editing/move-items.ts';
import { momentIn } from '../node-model.ts';
import type { SomeParts } from '../session.ts';
import type { Workbench } from '../workbench.ts';
import { boundsOfTarget, targetOf, type PartTarget } from './target.ts';

const HIDE: PartEdit = { hidden: true };
const SHOW: PartEdit = { hidden: undefined };

const patchAll = (ids: Iterable<PartId>, patch: PartEdit): [PartId, PartEdit][] => Array.from(ids, (id) => [id, patch]);

const editedParts = ({ parts = {} }: SceneNode): PartId[] => Object.keys(parts).map(Number);

/** The edited parts among these and their descendants. */
export function editedBelow({ node, tree, ids }: PartTarget): PartId[] {
  const isBelow = partsBelow(tree.model.parts, ids);
  return editedParts(node).filter((id) => isBelow[id]);
}

/** The parts on the way down to the target's, and the ones that branch off that way and so lie beside the target's. */
function wayDownTo({ tree: { model }, ids }: PartTarget): { above: Set<PartId>; beside: PartId[] } {
  const above = new Set<PartId>([NO_PART]);
  for (const id of ids)
    for (let at = model.parts[id].parent; !above.has(at); at = model.parts[at].parent) above.add(at);
  const kept = new Set(ids);
  const beside = [...above]
    .flatMap((parent) => childParts(model.parts, parent))
    .filter((id) => !above.has(id) && !kept.has(id));
  above.delete(NO_PART);
  return { above, beside };
}

/** Showing a part within a hidden one shows just that part: the hiding passes to the parts beside it. */
export function setPartsVisible(workbench: Workbench, some: SomeParts, visible: boolean): void {
  const target = targetOf(workbench, some);
  const { node, tree, ids, name } = target;
  if (!visible) return workbench.history.edit(`Hide ${name}`, updateParts(node.id, patchAll(ids, HIDE)));
  const { above, beside } = wayDownTo(target);
  const isInHidden = (id: PartId): boolean => {
    const { parent } = tree.model.parts[id];
    return parent !== NO_PART && !tree.stateOf(parent).shown;
  };
  const patches = [...patchAll([...above, ...editedBelow(target)], SHOW), ...patchAll(beside.filter(isInHidden), HIDE)];
  workbench.history.edit(`Show ${name}`, updateParts(node.id, patches));
}

/** Shows these parts, and hides the object's other parts and all other objects. */
export function isolateParts(workbench: Workbench, some: SomeParts): void {
  const target = targetOf(workbench, some);
  const { node, name } = target;
  const { above, beside } = wayDownTo(target);
  const patches = [...patchAll([...above, ...editedBelow(target)], SHOW), ...patchAll(beside, HIDE)];
  const others = updateItems(workbench.scene.nodes.map(({ id }) => [id, { visible: id === node.id }]));
  workbench.history.edit(`Show only ${name}`, together(updateParts(node.id, patches), others));
}

export const hiddenParts = (node: SceneNode): PartId[] => editedParts(node).filter((id) => node.parts![id].hidden);

/** Shows every object, and every part that is not deleted. */
export function showAll(workbench: Workbench): void {
  const { nodes } = workbench.scene;
  const parts = nodes.flatMap((node) => (node.parts ? updateParts(node.id, patchAll(hiddenParts(node), SHOW)) : []));
  workbench.history.edit('Show all', together(updateItems(nodes.map(({ id }) => [id, { visible: true }])), ...parts));
}

/** The file keeps them, so `resetParts` on their object can bring them back. */
export function deleteParts(workbench: Workbench, some: SomeParts): void {
  const { node, ids, name } = targetOf(workbench, some);
  workbench.history.edit(`Delete ${name}`, updateParts(node.id, patchAll(ids, { deleted: true })));
}

/** Takes back every edit of these parts, or without `parts` of all the object's. */
export function resetParts(workbench: Workbench, id: NodeId, parts?: readonly PartId[]): void {
  const target = parts && targetOf(workbench, { node: id, parts });
  const node = nodeById(workbench.scene, id);
  const asInFile = { hidden: undefined, deleted: undefined, move: undefined, material: undefined };
  const patches = patchAll(target ? editedBelow(target) : editedParts(node), asInFile);
  workbench.history.edit(`Reset ${target?.name ?? `the parts of ${node.name}`}`, updateParts(id, patches));
}

/** As `setMaterial`. The factors also replace the same ones of the descendants, so that all of the part changes. */
export function setPartMaterial(
  workbench: Workbench,
  some: SomeParts,
  patch: MaterialOverride,
  options: MaterialOptions = {},
): void {
  const target = targetOf(workbench, some);
  const { node, ids, name } = target;
  const cleared = Object.fromEntries(Object.keys(patch).map((factor) => [factor, undefined]));
  const patched =
    (change: MaterialOverride) =>
    (id: PartId): [PartId, PartEdit] => [id, { material: mergedMaterial(node.parts?.[id]?.material, change, options) }];
  const own = new Set(ids);
  const below = editedBelow(target).filter((id) => !own.has(id));
  const change = updateParts(node.id, [...below.map(patched(cleared)), ...ids.map(patched(patch))]);
  workbench.history.edit(`Change the material of ${name}`, change, options);
}

/** Gives the function that moves these parts as one, each time from where they stand now. Motions are in world space. */
export function startMovingParts(
  workbench: Workbench,
  some: SomeParts,
): (motion: MoveOptions, options?: EditOptions) => void {
  const target = targetOf(workbench, some);
  const { node, tree, ids, name } = target;
  const [box, placing] = [boundsOfTarget(target), worldFromModel(node)];
  const moment = momentIn(workbench, node, {});
  const carried = carriedAt(tree.model, moment);
  const worldFromParents = ids.map((id) => {
    const { parent } = tree.model.parts[id];
    const moved = parent === NO_PART ? undefined : partState(tree.at(moment), parent).moved;
    return [placing, moved, carried?.(id)].filter((each) => !!each).reduce(mat4.multiply);
  });
  return (motion, options) => {
    const pivot = motion.pivot ?? (bounds.isEmpty(box) ? [0, 0, 0] : bounds.center(box));
    const patches = ids.map((id, at): [PartId, PartEdit] => {
      const before = node.parts?.[id]?.move ?? IDENTITY_TRANSFORM;
      return [id, { move: movedBy(before, motionIn(worldFromParents[at], { ...motion, pivot })) }];
    });
    workbench.history.edit(`${verbOf(motion)} ${name}`, updateParts(node.id, patches), options);
  };
}

/** At 0 the parts stand as in the file, and at 1 the outermost are twice as far from the middle. */
export function setExplode(workbench: Workbench, id: NodeId, amount: number, options?: EditOptions): void {
  const { name } = nodeById(workbench.scene, id);
  workbench.history.edit(`Explode ${name}`, updateNode(id, { explode: amount === 0 ? undefined : amount }), options);
}
