import { DEFAULT_MATERIAL } from '../looks/material.ts';
import * as bounds from '../maths/bounds.ts';
import { translation } from '../maths/mat4.ts';
import type { Primitive } from '../meshes/mesh.ts';
import { EMPTY_MODEL, type Model } from './model.ts';
import { PartList, type PartId } from './parts.ts';

const positions = new Float32Array([-1, -1, -1, 1, 1, -1, 1, -1, 1, -1, 1, 1]);
const TETRAHEDRON: Primitive = {
  kind: 'triangles',
  positions,
  indices: new Uint32Array([0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]),
  material: 0,
  bounds: bounds.ofPositions(positions),
};

/** Parts in depth-first order. One that is given an `x` holds a tetrahedron there, in a box of side 2. */
export function assemblyOf(rows: readonly (readonly [name: string, parent: PartId, x?: number])[]): Model {
  const parts = new PartList();
  const placements = rows.flatMap(([name, parent, x]) => {
    const modelFromPart = translation([x ?? 0, 0, 0]);
    const part = parts.add(name, parent, { modelFromPart });
    return x === undefined ? [] : { part, primitive: 0, modelFromPrimitive: modelFromPart };
  });
  return {
    ...EMPTY_MODEL,
    parts: parts.finish(),
    placements,
    primitives: [TETRAHEDRON],
    materials: [DEFAULT_MATERIAL],
  };
}
