/** An exact test for faces that cross or touch. It shares no code with the remesher or with the health check. */
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { merged } from './test-judge.ts';
import { boxesMeet, TriangleTree } from './triangle-tree.ts';

type Point = readonly number[];

/** The same positions as whole numbers, by a power of two. */
function wholePoints(positions: Float32Array): Point[] {
  let scale = 1;
  for (const value of positions) while (!Number.isInteger(value * scale)) scale *= 2;
  return Array.from({ length: positions.length / 3 }, (_, i) => [0, 1, 2].map((k) => positions[3 * i + k] * scale));
}

/** The sign of a tetrahedron's volume. Doubles hold it exactly for short edges, and big integers for long ones. */
function orientation(a: Point, b: Point, c: Point, d: Point): number {
  const ux = b[0] - a[0];
  const uy = b[1] - a[1];
  const uz = b[2] - a[2];
  const vx = c[0] - a[0];
  const vy = c[1] - a[1];
  const vz = c[2] - a[2];
  const wx = d[0] - a[0];
  const wy = d[1] - a[1];
  const wz = d[2] - a[2];
  const volume = wx * (uy * vz - uz * vy) + wy * (uz * vx - ux * vz) + wz * (ux * vy - uy * vx);
  const bound = Math.sqrt(
    (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz) * (wx * wx + wy * wy + wz * wz),
  );
  if (bound < 2 ** 50 || Math.abs(volume) > 1e-12 * bound) return Math.sign(volume);
  const [u, v, w] = [b, c, d].map((point) => point.map((value, axis) => BigInt(value) - BigInt(a[axis])));
  const term = (i: number): bigint => w[i] * (u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);
  return Math.sign(Number(term(0) + term(1) + term(2)));
}

/** A point off the triangle's plane, from which its corners run the positive way round. */
function pointOff([a, b, c]: readonly Point[]): Point {
  for (let i = 0; i < 6; i++) {
    const point = a.with(i >> 1, a[i >> 1] + (i & 1 ? -1 : 1));
    if (orientation(a, b, c, point) > 0) return point;
  }
  return a;
}

/** With its ends and its edges. */
function segmentMeets(p: Point, q: Point, triangle: readonly Point[]): boolean {
  const [a, b, c] = triangle;
  const first = orientation(a, b, c, p);
  const second = orientation(a, b, c, q);
  if (first * second > 0) return false;
  if (first !== 0 || second !== 0) {
    const sides = [orientation(p, q, a, b), orientation(p, q, b, c), orientation(p, q, c, a)];
    return Math.min(...sides) >= 0 || Math.max(...sides) <= 0;
  }
  const off = pointOff(triangle);
  const isOutside = (point: Point, i: number): boolean =>
    orientation(triangle[i], triangle[(i + 1) % 3], point, off) < 0;
  if ([0, 1, 2].some((i) => isOutside(p, i) && isOutside(q, i))) return false;
  return Math.abs(orientation(p, q, a, off) + orientation(p, q, b, off) + orientation(p, q, c, off)) < 3;
}

/** Whether the corners that `own` does not share with `other` all lie strictly on one side of its plane. */
function isBeside(own: readonly Point[], other: readonly Point[]): boolean {
  let side = 0;
  for (let i = 0; i < 3; i++) {
    if (own[i] === other[0] || own[i] === other[1] || own[i] === other[2]) continue;
    const sign = orientation(other[0], other[1], other[2], own[i]);
    if (sign === 0 || sign === -side) return false;
    side = sign;
  }
  return side !== 0;
}

function reaches(own: readonly Point[], other: readonly Point[]): boolean {
  const free = own.filter((point) => !other.includes(point));
  if (free.length === 3) return own.some((point, i) => segmentMeets(point, own[(i + 1) % 3], other));
  if (free.length === 2) return segmentMeets(free[0], free[1], other);
  if (free.length === 0) return true;
  if (orientation(other[0], other[1], other[2], free[0]) !== 0) return false;
  const apex = other.findIndex((point) => !own.includes(point));
  return orientation(other[(apex + 1) % 3], other[(apex + 2) % 3], free[0], pointOff(other)) >= 0;
}

/** The pairs of faces that have any point in common beyond the vertices and the edge that they share. */
export function crossingPairs(given: TriangleMesh): [number, number][] {
  const mesh = merged(given);
  const { positions, indices } = mesh;
  const points = wholePoints(positions);
  const tree = new TriangleTree(mesh);
  const faces = Array.from({ length: indices.length / 3 }, (_, face) =>
    [0, 1, 2].map((k) => points[indices[3 * face + k]]),
  );
  const boxes = new Float32Array(6 * faces.length);
  for (let i = 0; i < indices.length; i++) {
    const [axis, first] = [i % 3, i - (i % 3)];
    const a = positions[3 * indices[first] + axis];
    const b = positions[3 * indices[first + 1] + axis];
    const c = positions[3 * indices[first + 2] + axis];
    boxes[2 * first + axis] = Math.min(a, b, c);
    boxes[2 * first + 3 + axis] = Math.max(a, b, c);
  }
  const pairs: [number, number][] = [];
  tree.searchPairs((a, b) => {
    if (!boxesMeet(boxes, 6 * a, 6 * b) || isBeside(faces[a], faces[b]) || isBeside(faces[b], faces[a])) return;
    if (reaches(faces[a], faces[b]) || reaches(faces[b], faces[a])) pairs.push([Math.min(a, b), Math.max(a, b)]);
  });
  return pairs.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
