import * as bounds from './bounds.ts';
import * as mat4 from './mat4.ts';
import { transformPoints } from './merge-triangles.ts';
import type { Primitive } from './mesh.ts';
import type { Model } from './model.ts';

const VALUES_AT_ONCE = 3 * 65536;

/** The box of a model's vertices under a transform. The box of its turned box would be too large. */
export function placedBounds(
  { primitives, placements }: Model,
  worldFromModel: mat4.Mat4,
  only?: Primitive['kind'],
): bounds.Bounds {
  const moved = new Float64Array(VALUES_AT_ONCE);
  let box = bounds.EMPTY;
  for (const { primitive, modelFromPrimitive } of placements) {
    const { kind, positions } = primitives[primitive];
    const worldFromPrimitive = mat4.multiply(worldFromModel, modelFromPrimitive);
    for (let at = 0; kind === (only ?? kind) && at < positions.length; at += VALUES_AT_ONCE) {
      const some = positions.subarray(at, at + VALUES_AT_ONCE);
      transformPoints(worldFromPrimitive, some, moved);
      box = bounds.union(box, bounds.ofPositions(moved.subarray(0, some.length)));
    }
  }
  return box;
}
