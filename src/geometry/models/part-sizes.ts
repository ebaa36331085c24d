/** How large each part is, with its descendants. */
import { onceForEach } from '../work/once-for-each.ts';
import type { Arrangement } from './arrange.ts';
import * as bounds from '../maths/bounds.ts';
import { IDENTITY, type Mat4 } from '../maths/mat4.ts';
import type { Model } from './model.ts';
import { NO_PART, type PartId } from './parts.ts';

/** A box is its lowest corner, then its highest. */
const BOX = 6;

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
  const boxes = new Float64Array(BOX * parts.length).map((_, at) => (at % BOX < 3 ? Infinity : -Infinity));
  for (const { part, primitive, modelFromPrimitive } of placements)
    include(boxes, BOX * part, primitives[primitive].bounds, modelFromPrimitive);
  for (const { part = 0, coreBounds } of splats) include(boxes, BOX * part, coreBounds, IDENTITY);
  return boxes;
});

/** Six numbers for each part, as the lowest corner and the highest, in model space. Stray splats are left out. */
export const partBoxes = onceForEach((model: Model) => gatherUp(ownBoxes(model).slice(), model));

/** As `partBoxes`, where the parts are shown. A hidden part keeps its box, but does not add to that of a shown ancestor. */
export function arrangedBoxes(model: Model, { states, stateOfPart, explosion }: Arrangement): Float64Array {
  const boxes = ownBoxes(model).slice();
  for (let id = 0, at = 0; id < stateOfPart.length; id++, at += BOX) {
    if (explosion)
      for (let i = 0; i < BOX; i++) boxes[at + i] += explosion.amount * explosion.offsets[3 * id + (i % 3)];
    const { moved } = states[stateOfPart[id]];
    if (!moved) continue;
    const box = boxAt(boxes, id);
    boxes.fill(Infinity, at, at + 3).fill(-Infinity, at + 3, at + BOX);
    include(boxes, at, box, moved);
  }
  const isShown = (id: PartId): boolean => states[stateOfPart[id]].shown;
  return gatherUp(boxes, model, (id) => isShown(id) || !isShown(model.parts[id].parent));
}

export function boxAround(boxes: Float64Array, ids: readonly PartId[]): bounds.Bounds {
  const around = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  for (const id of ids) {
    for (let axis = 0; axis < 3; axis++) {
      around[axis] = Math.min(around[axis], boxes[BOX * id + axis]);
      around[axis + 3] = Math.max(around[axis + 3], boxes[BOX * id + axis + 3]);
    }
  }
  return boxAt(around, 0);
}

function boxAt(boxes: Float64Array, id: PartId): bounds.Bounds {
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

/** By part. A mesh that is placed twice counts twice. */
export const partTriangles = onceForEach(({ parts, placements, primitives }: Model) => {
  const counts = new Float64Array(parts.length);
  for (const { part, primitive } of placements) {
    if (primitives[primitive].kind === 'triangles') counts[part] += primitives[primitive].indices.length / 3;
  }
  for (let id = parts.length - 1; id >= 0; id--) {
    if (parts[id].parent !== NO_PART) counts[parts[id].parent] += counts[id];
  }
  return counts;
});
