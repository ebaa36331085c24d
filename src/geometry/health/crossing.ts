/** The rule for crossing faces, in double precision. `shaders/mesh/crossing.wesl` settles all but the closest cases. */
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { roundingOf } from './faces.ts';

/** The part of a convex polygon, segment or point where `height` is not negative: Sutherland and Hodgman's step. */
function clip(polygon: readonly Vec3[], height: (point: Vec3) => number): Vec3[] {
  const kept: Vec3[] = [];
  polygon.forEach((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [start, end] = [height(from), height(to)];
    if (start >= 0) kept.push(from);
    if (start * end < 0) kept.push(vec3.between(from, to, start / (start - end)));
  });
  return kept;
}

const isSamePlace = (a: Vec3, b: Vec3): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];

/** Whether a face reaches the inside of another: its section by the other's plane, cut down to within the edges. */
function reachesInside(face: readonly Vec3[], other: readonly Vec3[], slack: number): boolean {
  const normal = vec3.normalize(vec3.cross(vec3.subtract(other[1], other[0]), vec3.subtract(other[2], other[0])));
  const heights = [0, 0, 0];
  let [above, below, shared] = [0, 0, 0];
  for (let i = 0; i < 3; i++) {
    const height = vec3.dot(vec3.subtract(face[i], other[0]), normal);
    if (other.some((corner) => isSamePlace(corner, face[i]))) shared++;
    else if (height > slack) [heights[i], above] = [height, above + 1];
    else if (height < -slack) [heights[i], below] = [height, below + 1];
  }
  // Most neighbours end here: they touch the plane only with what they share.
  if (shared < 3 && Math.max(above, below) + shared === 3) return false;

  let section: Vec3[] = [];
  for (let i = 0; i < 3; i++) {
    const [start, end] = [heights[i], heights[(i + 1) % 3]];
    if (start === 0) section.push(face[i]);
    if (start * end < 0) section.push(vec3.between(face[i], face[(i + 1) % 3], start / (start - end)));
  }
  for (let i = 0; i < 3 && section.length > 0; i++) {
    const inwards = vec3.cross(normal, vec3.subtract(other[(i + 1) % 3], other[i]));
    const margin = slack * Math.sqrt(vec3.dot(inwards, inwards));
    section = clip(section, (point) => vec3.dot(vec3.subtract(point, other[i]), inwards) - margin);
  }
  return section.length > 0;
}

export const cornersOf = ({ positions, indices }: TriangleMesh, face: number): Vec3[] => [
  vec3.at(positions, indices[3 * face]),
  vec3.at(positions, indices[3 * face + 1]),
  vec3.at(positions, indices[3 * face + 2]),
];

/** Whether two faces cross, overlap in one plane, or touch anywhere but along the edges of both. Neither is degenerate. */
export function facesIntersect(mesh: TriangleMesh, a: number, b: number): boolean {
  const slack = Math.max(roundingOf(mesh, a), roundingOf(mesh, b));
  const [first, second] = [cornersOf(mesh, a), cornersOf(mesh, b)];
  return reachesInside(first, second, slack) || reachesInside(second, first, slack);
}
