import * as bounds from '../../geometry/bounds.ts';
import * as mat4 from '../../geometry/mat4.ts';
import * as vec3 from '../../geometry/vec3.ts';

/** An instance's transform, checked and inverted in double precision. */
export interface Placement {
  /** As the caller gave it. */
  readonly given: mat4.Mat4;
  /** The same, unless that squashes the geometry flat. */
  readonly worldFromGeometry: mat4.Mat4;
  readonly geometryFromWorld: mat4.Mat4;
  readonly worldBounds: bounds.Bounds;
}

/** A transform is flat when its columns span less than this part of the volume that their lengths could. */
const FLAT = 1e-6;
/** The scale that stands in for zero, relative to the other two. */
const THICKNESS = 1e-4;

const columnsOf = (m: mat4.Mat4): vec3.Vec3[] => [mat4.column(m, 0), mat4.column(m, 1), mat4.column(m, 2)];

/**
 * A model scaled to zero along one axis is still drawn, so it must still be hit. The cofactor matrix of a flat transform
 * takes the lost direction to the normal of what is left, so a little of it restores a thickness.
 */
function thickened(m: mat4.Mat4): mat4.Mat4 {
  const [x, y, z] = columnsOf(m);
  if (Math.abs(mat4.determinant(m)) > FLAT * vec3.length(x) * vec3.length(y) * vec3.length(z)) return m;
  const cofactors = [vec3.cross(y, z), vec3.cross(z, x), vec3.cross(x, y)];
  const factor = THICKNESS / Math.sqrt(Math.hypot(...cofactors.flat()));
  const [newX, newY, newZ] = [x, y, z].map((column, i) => vec3.add(column, vec3.scale(cofactors[i], factor)));
  return mat4.fromColumns(newX, newY, newZ, mat4.column(m, 3));
}

const fitsFloats = (values: readonly number[]): boolean => values.every((value) => Number.isFinite(Math.fround(value)));

/** Nothing, for a transform that is not finite or that leaves no area to hit. */
export function place(given: mat4.Mat4, geometryBounds: bounds.Bounds): Placement | undefined {
  const worldFromGeometry = thickened(given);
  const geometryFromWorld = mat4.invert(worldFromGeometry);
  const worldBounds = bounds.transform(geometryBounds, worldFromGeometry);
  if (![worldFromGeometry, geometryFromWorld, worldBounds.min, worldBounds.max].every(fitsFloats)) return undefined;
  return { given, worldFromGeometry, geometryFromWorld, worldBounds };
}

/** The nine numbers of a `mat3x3f`. */
export const linearPart = (m: mat4.Mat4): number[] => columnsOf(m).flat();

/** The `FarPosition` of `shaders/bvh/scene.wesl`. */
export function farPosition(world: vec3.Vec3, sceneOrigin: vec3.Vec3): { rounded: number[]; rest: number[] } {
  const position = vec3.subtract(world, sceneOrigin);
  return { rounded: position.map(Math.fround), rest: position.map((value) => value - Math.fround(value)) };
}

/** Several times what rounding to a float moves a box's corner, or a ray's origin near it. */
const ROUNDING = 2 ** -21;

/** The instance's box in scene space, widened to survive single precision. */
export function sceneBounds({ worldBounds }: Placement, sceneOrigin: vec3.Vec3): bounds.Bounds {
  const [min, max] = [vec3.subtract(worldBounds.min, sceneOrigin), vec3.subtract(worldBounds.max, sceneOrigin)];
  const slack = ROUNDING * Math.max(vec3.length(min), vec3.length(max));
  return { min: vec3.subtract(min, [slack, slack, slack]), max: vec3.add(max, [slack, slack, slack]) };
}

/** A point amid most of the instances, however far a few of them stray. */
export function medianCenter(placements: readonly Placement[]): vec3.Vec3 {
  const centers = placements.map(({ worldBounds }) => bounds.center(worldBounds));
  const median = (axis: number): number =>
    Float64Array.from(centers, (center) => center[axis]).sort()[centers.length >> 1];
  return [median(0), median(1), median(2)];
}
