/** How large each part is, with its descendants. */
import { onceForEach } from '../work/once-for-each.ts';
import type { Arrangement } from './arrange.ts';
import * as bounds from '../maths/bounds.ts';
import { IDENTITY, multiply, translation, type Mat4 } from '../maths/mat4.ts';
import { at as vectorAt, scale } from '../maths/vec3.ts';
import type { Model } from './model.ts';
import { NO_PART, type PartId } from './parts.ts';

/** A box is its lowest corner, then its highest. */
const BOX = 6;

const emptyBoxes = (count: number): Float64Array =>
  new Float64Array(BOX * count).map((_, at) => (at % BOX < 3 ? Infinity : -Infinity));

/** Grows a box to hold a transformed one, by Arvo's method, which needs no corners. */
function include(boxes: Float64Array, at: number, box: bounds.Bounds, m: Mat4): void {
  if (bounds.isEmpty(box)) return;
  for (let row = 0; row < 3; row++) {
    let low = m[12 + row];
    let high = low;
    for (let axis = 0; axis < 3; axis++) {
      const a = m[4 * axis + row] * box.min[axis];
      const b = m[4 * axis + row] * box.max[axis];
      low += Math.min(a, b);
      high += Math.max(a, b);
    }
    boxes[at + row] = Math.min(boxes[at + row], low);
    boxes[at + 3 + row] = Math.max(boxes[at + 3 + row], high);
  }
}

/** Grows each part's box to hold those of its descendants, but for the children that `passesUp` refuses. */
function gatherUp(boxes: Float64Array, { parts }: Model, passesUp: (id: PartId) => boolean = () => true): Float64Array {
  for (let id = parts.length - 1; id >= 0; id--) {
    if (parts[id].parent === NO_PART || !passesUp(id)) continue;
    for (let from = BOX * id, to = BOX * parts[id].parent, axis = 0; axis < 3; axis++, from++, to++) {
      boxes[to] = Math.min(boxes[to], boxes[from]);
      boxes[to + 3] = Math.max(boxes[to + 3], boxes[from + 3]);
    }
  }
  return boxes;
}

/** Around each part's own content, without its descendants. */
const ownBoxes = onceForEach(({ parts, placements, primitives, splats }: Model) => {
  const boxes = emptyBoxes(parts.length);
  for (const { part, primitive, modelFromPrimitive } of placements)
    include(boxes, BOX * part, primitives[primitive].bounds, modelFromPrimitive);
  for (const { part = 0, coreBounds } of splats) include(boxes, BOX * part, coreBounds, IDENTITY);
  return boxes;
});

/** Six numbers for each part, as the lowest corner and the highest, in model space. Stray splats are left out. */
export const partBoxes = onceForEach((model: Model) => gatherUp(ownBoxes(model).slice(), model));

/** Grows a box to hold a part's own content, where that is shown. */
function includeArranged(
  boxes: Float64Array,
  at: number,
  own: Float64Array,
  id: PartId,
  arrangement: Arrangement,
): void {
  const { states, stateOfPart, explosion } = arrangement;
  const { moved } = states[stateOfPart[id]];
  if (moved) {
    const shift = explosion && translation(scale(vectorAt(explosion.offsets, id), explosion.amount));
    return include(boxes, at, boxAt(own, id), shift ? multiply(moved, shift) : moved);
  }
  for (let axis = 0; axis < 3; axis++) {
    const shift = explosion ? explosion.amount * explosion.offsets[3 * id + axis] : 0;
    boxes[at + axis] = Math.min(boxes[at + axis], own[BOX * id + axis] + shift);
    boxes[at + 3 + axis] = Math.max(boxes[at + 3 + axis], own[BOX * id + 3 + axis] + shift);
  }
}

/** As `partBoxes`, where the parts are shown. A hidden part keeps its box, but does not add to that of a shown ancestor. */
export function arrangedBoxes(model: Model, arrangement: Arrangement): Float64Array {
  const { states, stateOfPart } = arrangement;
  const [own, boxes] = [ownBoxes(model), emptyBoxes(stateOfPart.length)];
  for (let id = 0; id < stateOfPart.length; id++) includeArranged(boxes, BOX * id, own, id, arrangement);
  const isShown = (id: PartId): boolean => states[stateOfPart[id]].shown;
  return gatherUp(boxes, model, (id) => isShown(id) || !isShown(model.parts[id].parent));
}

/** Around the `arrangedBoxes` of some parts, or without a list around all that is shown. It visits only those parts. */
export function arrangedBounds(model: Model, arrangement: Arrangement, ids?: readonly PartId[]): bounds.Bounds {
  const { states, stateOfPart } = arrangement;
  const [own, around] = [ownBoxes(model), emptyBoxes(1)];
  const includeRange = (first: PartId, end: PartId, shown: boolean): void => {
    for (let id = first; id < end; id++)
      if (states[stateOfPart[id]].shown === shown) includeArranged(around, 0, own, id, arrangement);
  };
  if (!ids) includeRange(0, stateOfPart.length, true);
  for (const id of ids ?? []) includeRange(id, model.parts[id].end, states[stateOfPart[id]].shown);
  return boxAt(around, 0);
}

export function boxAt(boxes: Float64Array, id: PartId): bounds.Bounds {
  const at = BOX * id;
  return { min: [boxes[at], boxes[at + 1], boxes[at + 2]], max: [boxes[at + 3], boxes[at + 4], boxes[at + 5]] };
}

/** How many parts have content of their own. */
export const countPieces = onceForEach(
  ({ placements, splats }: Model) => new Set([...placements, ...splats].map(({ part = 0 }) => part)).size,
);

/** Otherwise its tree only wraps a single piece. */
export const isAssembly = (model: Model): boolean => countPieces(model) > 1;

/** It is empty for a part that holds nothing, such as a joint. */
export const partBounds = (model: Model, id: PartId): bounds.Bounds => boxAt(partBoxes(model), id);

/** By part, without its descendants. A mesh that is placed twice counts twice. */
export const ownTriangles = onceForEach(({ parts, placements, primitives }: Model) => {
  const counts = new Float64Array(parts.length);
  for (const { part, primitive } of placements) {
    if (primitives[primitive].kind === 'triangles') counts[part] += primitives[primitive].indices.length / 3;
  }
  return counts;
});

/** The same with its descendants. */
export const partTriangles = onceForEach((model: Model) => {
  const [{ parts }, counts] = [model, ownTriangles(model).slice()];
  for (let id = parts.length - 1; id >= 0; id--) {
    if (parts[id].parent !== NO_PART) counts[parts[id].parent] += counts[id];
  }
  return counts;
});
