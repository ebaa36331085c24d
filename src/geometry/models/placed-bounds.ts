import * as bounds from '../maths/bounds.ts';
import * as mat4 from '../maths/mat4.ts';
import { transformPoints } from '../meshes/merge-triangles.ts';
import type { Primitive } from '../meshes/mesh.ts';
import { splatSetsOf, type Model } from './model.ts';

const VALUES_AT_ONCE = 3 * 4096;
/** Past this many placed vertices, the box around the turned boxes stands in for the exact one. */
const MAX_EXACT_VERTICES = 500_000_000;

/** The box of a model's vertices under a transform. The box of its turned box would be too large. */
export function placedBounds(
  { primitives, placements }: Model,
  worldFromModel: mat4.Mat4 = mat4.IDENTITY,
  only?: Primitive['kind'],
): bounds.Bounds {
  const vertices = placements.reduce((sum, { primitive }) => sum + primitives[primitive].positions.length / 3, 0);
  const moved = new Float64Array(VALUES_AT_ONCE);
  let box = bounds.EMPTY;
  for (const { primitive, modelFromPrimitive } of placements) {
    const { kind, positions, bounds: own } = primitives[primitive];
    if (only && kind !== only) continue;
    const worldFromPrimitive = mat4.multiply(worldFromModel, modelFromPrimitive);
    const turned = [1, 2, 4, 6, 8, 9].some((entry) => worldFromPrimitive[entry] !== 0);
    if (!turned || vertices > MAX_EXACT_VERTICES) {
      box = bounds.union(box, bounds.transform(own, worldFromPrimitive));
      continue;
    }
    for (let at = 0; at < positions.length; at += VALUES_AT_ONCE) {
      const some = positions.subarray(at, at + VALUES_AT_ONCE);
      transformPoints(worldFromPrimitive, some, moved);
      box = bounds.union(box, bounds.ofPositions(moved.subarray(0, some.length)));
    }
  }
  return box;
}

/** The box of a model's vertices and of the centres of all its splats, strays included. */
export const fullBounds = (model: Model): bounds.Bounds =>
  splatSetsOf(model)
    .map((splats) => splats.bounds)
    .reduce(bounds.union, placedBounds(model));
