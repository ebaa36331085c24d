import { ofPositions } from '../geometry/maths/bounds.ts';
import { DEFAULT_MATERIAL } from '../geometry/looks/material.ts';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import type { TriangleMesh } from '../geometry/meshes/mesh.ts';
import { EMPTY_MODEL, type Model } from '../geometry/models/model.ts';
import { polar, tessellate, TURN } from '../ops/samples/surface.ts';

/** A closed ring with a rippled surface, of 250,000 triangles: it stands in for a scan where there is no corpus. */
export function rippledRing(): TriangleMesh {
  const surface = (u: number, v: number): ReturnType<typeof polar> => {
    const [around, across] = [TURN * (u % 1), TURN * (v % 1)];
    const tube = 0.35 + 0.04 * Math.sin(17 * around + 3 * across) * Math.cos(7 * across);
    return polar(1 + tube * Math.cos(across), around, -tube * Math.sin(across));
  };
  return tessellate(surface, 500, 250);
}

export const modelOf = (mesh: TriangleMesh): Model => ({
  ...EMPTY_MODEL,
  primitives: [{ kind: 'triangles', ...mesh, material: 0, bounds: ofPositions(mesh.positions) }],
  placements: [{ part: 0, primitive: 0, modelFromPrimitive: IDENTITY }],
  materials: [DEFAULT_MATERIAL],
});
