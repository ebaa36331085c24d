/**
 * For tests: the places where a solid must depart from an open or thin source, judged from the source alone. It shares no
 * decision with the capping of holes or with the engine.
 */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { merged } from './test-judge.ts';
import { TriangleTree } from './triangle-tree.ts';

/** A sheet's sides stand 0.875 voxels off it, and this allows for the contour's own error. */
export const SHEET_REACH = 1.25;

/** The thickening of a sheet goes on for so many voxels over the body that it meets, so that the two are joined. */
const OVERLAP = 2;

/** Spread evenly over the sphere, along a Fibonacci spiral. */
const DIRECTIONS = Array.from({ length: 48 }, (_, i): Vec3 => {
  const [z, turn] = [(2 * i + 1) / 48 - 1, 2.399963 * i + 0.3];
  return [Math.sqrt(1 - z * z) * Math.cos(turn), Math.sqrt(1 - z * z) * Math.sin(turn), z];
});

/** The ends of the edges that have an odd number of faces. */
function rimPoints(source: TriangleMesh): Vec3[] {
  const [{ positions, indices }, odd] = [merged(source), new Set<number>()];
  indices.forEach((a, corner) => {
    const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    const edge = 2 ** 26 * Math.min(a, b) + Math.max(a, b);
    if (!odd.delete(edge)) odd.add(edge);
  });
  return [...odd].flatMap((edge) => [edge % 2 ** 26, Math.floor(edge / 2 ** 26)].map((end) => vec3.at(positions, end)));
}

/** By Gilbert's method: a point of the hull steps towards the corner that lies furthest in the direction of the goal. */
function isNearHull(goal: Vec3, corners: readonly Vec3[], slack: number): boolean {
  for (let [step, at] = [0, corners[0]]; at && step < 2000; step++) {
    const toGoal = vec3.subtract(goal, at);
    if (vec3.length(toGoal) <= slack) return true;
    const furthest = corners.reduce((a, b) => (vec3.dot(b, toGoal) > vec3.dot(a, toGoal) ? b : a));
    if (vec3.dot(vec3.subtract(goal, furthest), vec3.normalize(toGoal)) > slack) return false;
    const toCorner = vec3.subtract(furthest, at);
    at = vec3.between(at, furthest, Math.min(1, vec3.dot(toGoal, toCorner) / vec3.dot(toCorner, toCorner)));
  }
  // The steps shrink near a flat side of the hull. No plane was found that keeps the goal further off than the slack.
  return corners.length > 0;
}

export class Openings {
  readonly #mesh: TriangleMesh;
  readonly #tree: TriangleTree;
  readonly #voxel: number;
  readonly #rims: readonly Vec3[];

  constructor(source: TriangleMesh, voxelSize: number) {
    [this.#mesh, this.#tree, this.#voxel, this.#rims] = [
      source,
      new TriangleTree(source),
      voxelSize,
      rimPoints(source),
    ];
  }

  /**
   * A cap lies in the convex hull of the rims. From a point on it, about half of all rays go into the body and leave it through one
   * surface, and the others meet none. Beside a closed surface, all rays pass an odd number of surfaces or none does.
   */
  isOnCap(point: Vec3): boolean {
    return isNearHull(point, this.#rims, this.#voxel / 2) && Math.abs(this.#oddShare(point) - 1 / 2) < 1 / 3;
  }

  /** Whether the point is within a sheet's reach of the source, and near a place that has less than a voxel of body behind it. */
  isOnThinPart(point: Vec3): boolean {
    const [voxel, distanceAt] = [this.#voxel, (at: Vec3): number => this.#tree.distance(...at)];
    const distance = distanceAt(point);
    if (distance > SHEET_REACH * voxel) return false;
    const isInBody = (at: Vec3): boolean => {
      let even = 0;
      return DIRECTIONS.every((way) => this.#hits(at, way).length % 2 === 1 || ++even <= DIRECTIONS.length / 6);
    };
    // Straight ahead, as at the edge of a thin plate, the body must also be a voxel wide.
    const slope = point.map((value, axis) => distance - distanceAt(vec3.at(point.with(axis, value + voxel / 100), 0)));
    const ahead = vec3.add(point, vec3.scale(vec3.normalize(vec3.at(slope, 0)), distance + voxel));
    if (distanceAt(ahead) < voxel / 2 || !isInBody(ahead)) return true;
    return DIRECTIONS.some((way) =>
      this.#hits(point, way, (SHEET_REACH + OVERLAP) * voxel).some(({ distance: along, inwards }) => {
        const beside = (side: number): Vec3 =>
          [point, vec3.scale(way, along), vec3.scale(inwards, side * voxel)].reduce(vec3.add);
        return !isInBody(beside(1)) && !isInBody(beside(-1));
      }),
    );
  }

  /** The share of the rays from a point that pass an odd number of triangles. It needs no consistent winding. */
  #oddShare(point: Vec3): number {
    return DIRECTIONS.filter((way) => this.#hits(point, way).length % 2 === 1).length / DIRECTIONS.length;
  }

  /** `inwards` is the triangle's normal on the side that the ray goes to. */
  #hits(from: Vec3, along: Vec3, reach = Infinity): { distance: number; inwards: Vec3 }[] {
    const { positions, indices } = this.#mesh;
    const enters = (boxes: Float32Array, at: number): boolean => {
      let near = 0;
      let far = reach;
      for (let axis = 0; axis < 3; axis++) {
        const a = (boxes[at + axis] - from[axis]) / along[axis];
        const b = (boxes[at + 3 + axis] - from[axis]) / along[axis];
        near = Math.max(near, Math.min(a, b));
        far = Math.min(far, Math.max(a, b));
      }
      return near <= far * (1 + 1e-9);
    };
    const hits: { distance: number; inwards: Vec3 }[] = [];
    this.#tree.search(enters, (triangle) => {
      const a = vec3.subtract(vec3.at(positions, indices[3 * triangle]), from);
      const b = vec3.subtract(vec3.at(positions, indices[3 * triangle + 1]), from);
      const c = vec3.subtract(vec3.at(positions, indices[3 * triangle + 2]), from);
      // The ray passes through if it lies on the inner side of all three faces of the pyramid over the triangle.
      const side = vec3.dot(a, vec3.cross(b, c));
      const isInside = (p: Vec3, q: Vec3): boolean => side * vec3.dot(along, vec3.cross(p, q)) > 0;
      if (!(isInside(a, b) && isInside(b, c) && isInside(c, a))) return;
      const inwards = vec3.scale(vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))), Math.sign(side));
      const distance = vec3.dot(a, inwards) / vec3.dot(along, inwards);
      if (distance <= reach) hits.push({ distance, inwards });
    });
    return hits;
  }
}
