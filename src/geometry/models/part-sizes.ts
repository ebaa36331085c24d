/** How large each part is at rest, with its descendants. Both are worked out once for a model. */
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

const knownBoxes = new WeakMap<Model, Float64Array>();

/** Six numbers for each part, as the lowest corner and the highest, in model space. Stray splats are left out. */
export function partBoxes(model: Model): Float64Array {
  const known = knownBoxes.get(model);
  if (known) return known;
  const { parts, placements, primitives, splats } = model;
  const boxes = new Float64Array(BOX * parts.length).map((_, at) => (at % BOX < 3 ? Infinity : -Infinity));
  for (const { part, primitive, modelFromPrimitive } of placements)
    include(boxes, BOX * part, primitives[primitive].bounds, modelFromPrimitive);
  for (const { part = 0, coreBounds } of splats) include(boxes, BOX * part, coreBounds, IDENTITY);
  for (let id = parts.length - 1; id >= 0; id--) {
    if (parts[id].parent === NO_PART) continue;
    for (let from = BOX * id, to = BOX * parts[id].parent, axis = 0; axis < 3; axis++, from++, to++) {
      boxes[to] = Math.min(boxes[to], boxes[from]);
      boxes[to + 3] = Math.max(boxes[to + 3], boxes[from + 3]);
    }
  }
  knownBoxes.set(model, boxes);
  return boxes;
}

/** It is empty for a part that holds nothing, such as a joint. */
export function partBounds(model: Model, id: PartId): bounds.Bounds {
  const [x, y, z, highX, highY, highZ] = partBoxes(model).subarray(BOX * id, BOX * (id + 1));
  return { min: [x, y, z], max: [highX, highY, highZ] };
}

const knownTriangles = new WeakMap<Model, Float64Array>();

/** By part. A mesh that is placed twice counts twice. */
export function partTriangles(model: Model): Float64Array {
  const known = knownTriangles.get(model);
  if (known) return known;
  const { parts, placements, primitives } = model;
  const counts = new Float64Array(parts.length);
  for (const { part, primitive } of placements) {
    if (primitives[primitive].kind === 'triangles') counts[part] += primitives[primitive].indices.length / 3;
  }
  for (let id = parts.length - 1; id >= 0; id--) {
    if (parts[id].parent !== NO_PART) counts[parts[id].parent] += counts[id];
  }
  knownTriangles.set(model, counts);
  return counts;
}
