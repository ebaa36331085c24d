import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { Grid } from './grid.ts';

/** The points whose product with `up`, a unit vector, is `level`. */
export interface Plane {
  readonly up: Vec3;
  readonly level: number;
}

/** The ends of a hole's axis. */
export type Drain = readonly [Vec3, Vec3];

/** What is cut away from a body, in the model's units. */
export interface Cutters {
  /** All below it goes. */
  readonly basePlane?: Plane;
  /** All below it goes too. It opens a preview, to show the walls. */
  readonly cutaway?: Plane;
  /** Holes that are as wide as the setting `drain`. */
  readonly drains?: readonly Drain[];
}

/** As the shaders take a plane: a point's height, in voxels, is its product with this. */
export const planeOnGrid = ({ origin, voxelSize }: Grid, plane?: Plane): number[] =>
  plane ? [...plane.up, (vec3.dot(plane.up, origin) - plane.level) / voxelSize] : [0, 0, 0, 0];

/** The struct `Cutters` of `cutters.wesl`, in voxels. */
export function cuttersOnGrid(
  grid: Grid,
  { basePlane, cutaway, drains = [] }: Cutters,
  drainRadius: number,
): StructFields {
  return {
    planes: [planeOnGrid(grid, basePlane), planeOnGrid(grid, cutaway)],
    drainRadius,
    drainCount: drains.length,
    drainEnds: drains.flat().map((end) => vec3.scale(vec3.subtract(end, grid.origin), 1 / grid.voxelSize)),
  };
}

/** Triangles that the band must surround as well: each plane's section of a box, and each hole's axis. */
export function cutterTriangles({ basePlane, cutaway, drains = [] }: Cutters, box: bounds.Bounds): TriangleMesh {
  // A chosen point may lie anywhere, and the band must stay within the grid.
  const triangles = drains.map(([start, end]) => [start, end, end].map((point) => bounds.nearestWithin(box, point)));
  for (const plane of [basePlane, cutaway]) {
    if (!plane) continue;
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
