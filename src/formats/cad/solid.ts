import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Shape } from '../mesh/primitive.ts';
import type { CadSolid } from './occt.ts';

export interface SolidShapes {
  /** The positions are relative to it. */
  readonly origin: vec3.Vec3;
  /** One for each colour. */
  readonly patches: readonly { readonly color: vec3.Vec3 | undefined; readonly shape: Shape }[];
}

/**
 * Two faces give their common edge with different rounding, such as 1e-15 and -1e-15, which single precision keeps apart.
 * On the grid of the solid's largest coordinate the two are equal, so the solid is watertight.
 */
function onGrid(positions: readonly number[]): { origin: vec3.Vec3; positions: Float32Array } {
  const box = bounds.ofPositions(positions);
  const step = 2 ** (Math.ceil(Math.log2(bounds.longestSide(box) || 1)) - 23);
  const snapped = (value: number): number => Math.round(value / step) * step + 0;
  const [x, y, z] = bounds.center(box).map(snapped);
  const origin: vec3.Vec3 = [x, y, z];
  return { origin, positions: Float32Array.from(positions, (value, i) => snapped(value - origin[i % 3])) };
}

/** A face's own colour goes before its solid's. */
export function shapesOf({ attributes, index, brep_faces, color: solidColor }: CadSolid): SolidShapes {
  const { origin, positions } = onGrid(attributes.position.array);
  const normals = attributes.normal && Float32Array.from(attributes.normal.array);
  const meet = (a: number, b: number): boolean => vec3.distance(vec3.at(positions, a), vec3.at(positions, b)) === 0;
  const byColor = new Map<string, { color: vec3.Vec3 | undefined; corners: number[] }>();
  for (const face of brep_faces) {
    const color = face.color ?? solidColor;
    if (!byColor.has(String(color))) byColor.set(String(color), { color, corners: [] });
    const { corners } = byColor.get(String(color))!;
    for (let triangle = face.first; triangle <= face.last; triangle++) {
      const [a, b, c] = vec3.at(index.array, triangle);
      // The pole of a sphere and the tip of a cone are edges of no length.
      if (!meet(a, b) && !meet(b, c) && !meet(c, a)) corners.push(a, b, c);
    }
  }
  const patches = Array.from(byColor.values(), ({ color, corners }) => ({
    color,
    shape: { kind: 'triangles' as const, positions, normals, indices: Uint32Array.from(corners) },
  }));
  return { origin, patches };
}
