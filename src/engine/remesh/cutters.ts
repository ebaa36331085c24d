import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { Grid } from './grid.ts';

export const MAX_DRAINS = 64;

/** The points whose product with `up`, a unit vector, is `level`. */
export interface Plane {
  readonly up: Vec3;
  readonly level: number;
}

/** What is cut away from a body, in the model's units. */
export interface Cutters {
  /** All below it goes. */
  readonly plane?: Plane;
  /** The axes of holes that are as wide as the setting `drain`. */
  readonly drains?: readonly (readonly [Vec3, Vec3])[];
}

/** The plane at a share of the way from the lowest vertex to the highest. */
export function planeAt(positions: Float32Array, up: Vec3, share: number): Plane {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < positions.length; i += 3) {
    const height = up[0] * positions[i] + up[1] * positions[i + 1] + up[2] * positions[i + 2];
    low = Math.min(low, height);
    high = Math.max(high, height);
  }
  return { up, level: low + share * (high - low) };
}

/** Puts on the plane the vertices that are below it, or no more than `slack` above. A fit leaves them a little off. */
export function flattenOnto(positions: Float32Array, { up, level }: Plane, slack: number): void {
  for (let i = 0; i < positions.length; i += 3) {
    const height = up[0] * positions[i] + up[1] * positions[i + 1] + up[2] * positions[i + 2] - level;
    if (height < slack) for (let axis = 0; axis < 3; axis++) positions[i + axis] -= height * up[axis];
  }
}

/** The struct `Cutters` of `cutters.wesl`, in voxels. */
export function cuttersOnGrid({ origin, voxelSize }: Grid, { plane, drains = [] }: Cutters, drain = 0): StructFields {
  return {
    plane: plane ? [...plane.up, (vec3.dot(plane.up, origin) - plane.level) / voxelSize] : [0, 0, 0, 0],
    drainRadius: drain / 2,
    drainCount: drains.length,
    drainEnds: drains.flat().map((end) => vec3.scale(vec3.subtract(end, origin), 1 / voxelSize)),
  };
}

/** Triangles that the band must surround as well: the plane's section of a box, and each hole's axis. */
export function cutterTriangles({ plane, drains = [] }: Cutters, box: bounds.Bounds): TriangleMesh {
  const triangles = drains.map(([start, end]) => [start, end, end]);
  if (plane) {
    const corners = bounds.corners(box);
    const heights = corners.map((corner) => vec3.dot(plane.up, corner) - plane.level);
    const [first, ...others] = corners.flatMap((low, i) =>
      [i | 1, i | 2, i | 4]
        .filter((j) => heights[i] < 0 !== heights[j] < 0)
        .map((j) => vec3.between(low, corners[j], heights[i] / (heights[i] - heights[j]))),
    );
    // The section is convex, so these cover it in whatever order its corners come.
    others.forEach((second, i) => triangles.push(...others.slice(0, i).map((third) => [first, second, third])));
  }
  const positions = Float32Array.from(triangles.flat(2));
  return { positions, indices: sequence(positions.length / 3) };
}
