/** Changes to a tree of parts, which give the parts new ids. */
import type { PartEdits } from './arrange.ts';
import type { Model } from './model.ts';
import { NO_PART, PartList, type InPart, type Part } from './parts.ts';

/** By part, 1 for those that stay. */
export type KeptParts = Uint8Array;

/** Also keeps the ancestors of what is kept, in place. */
export function withAncestors(parts: readonly Part[], kept: KeptParts): KeptParts {
  for (let id = parts.length - 1; id >= 0; id--)
    if (kept[id] && parts[id].parent !== NO_PART) kept[parts[id].parent] = 1;
  return kept;
}

/** By old id, the new one, or `NO_PART`. */
export function newPartIds(kept: KeptParts): Int32Array {
  let count = 0;
  return Int32Array.from(kept, (stays) => (stays ? count++ : NO_PART));
}

/** Returns undefined if none is left. */
export function renumberedEdits(edits: PartEdits | undefined, newFromOld: ArrayLike<number>): PartEdits | undefined {
  const left = Object.entries(edits ?? {}).filter(([id]) => newFromOld[Number(id)] >= 0);
  return left.length > 0 ? Object.fromEntries(left.map(([id, edit]) => [newFromOld[Number(id)], edit])) : undefined;
}

/** The edits that hide, in a result that holds all other edits, the parts that were hidden in its source. */
export function stillHidden(edits: PartEdits | undefined, newFromOld: ArrayLike<number>): PartEdits | undefined {
  const hidden = Object.entries(edits ?? {}).flatMap(([id, edit]) => (edit.hidden ? [[id, { hidden: true }]] : []));
  return renumberedEdits(Object.fromEntries(hidden), newFromOld);
}

/** The parts that place a mesh, and their ancestors. */
export function partsWithMeshes({ parts, placements }: Model): KeptParts {
  const kept = new Uint8Array(parts.length);
  for (const { part } of placements) kept[part] = 1;
  return withAncestors(parts, kept);
}

/** A model that stands still, with another tree. Content whose part has gone passes to the first. */
export function withTree(model: Model, parts: readonly Part[], newFromOld: ArrayLike<number>): Model {
  const moved = <Item extends InPart>(item: Item): Item => ({ ...item, part: Math.max(0, newFromOld[item.part ?? 0]) });
  return {
    ...model,
    parts,
    placements: model.placements.map(moved),
    splats: model.splats.map(moved),
    lights: model.lights?.map(moved),
    cameras: model.cameras?.map(moved),
    rig: undefined,
  };
}

/** Without the parts that hold no mesh, such as joints and those whose placements were left out. */
export function withoutEmptyParts(model: Model): Model {
  const kept = partsWithMeshes(model);
  const [newFromOld, list] = [newPartIds(kept), new PartList()];
  model.parts.forEach((part, id) => kept[id] && list.add(part.name, newFromOld[part.parent] ?? NO_PART, part));
  return withTree(model, list.finish(), newFromOld);
}

/** With a new root above its roots. A model that is one part without a name only takes the name. */
export function underOneRoot(model: Model, name: string): Model {
  const [first] = model.parts;
  if (model.parts.length === 1 && !first.name) return { ...model, parts: [{ ...first, name }] };
  const list = new PartList();
  list.add(name, NO_PART);
  const newFromOld = model.parts.map((part) => list.add(part.name, part.parent + 1, part));
  return withTree(model, list.finish(), newFromOld);
}
