import type { Vec3 } from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { lengthAt, setAreaNormal } from '../meshes/normals.ts';
import { inSpans } from '../work/in-spans.ts';
import { KIND } from './findings.ts';

/** A face whose height is less than this share of its longest edge has no plane to speak of. */
export const FLATNESS = 1e-6;

export interface FaceMeasures {
  /** Zero for a degenerate face. */
  readonly areas: Float64Array;
  /** Of the cone from the origin to the face. */
  readonly volumes: Float64Array;
  /** Of all the faces. */
  readonly area: number;
  /** The `KIND` of each face, padded to whole words. Each check adds its own bit. */
  readonly kinds: Uint8Array<ArrayBuffer>;
}

const normal = new Float64Array(3);

const apartSquared = (p: Float32Array, a: number, b: number): number =>
  (p[a] - p[b]) * (p[a] - p[b]) +
  (p[a + 1] - p[b + 1]) * (p[a + 1] - p[b + 1]) +
  (p[a + 2] - p[b + 2]) * (p[a + 2] - p[b + 2]);

/** Returns their area. */
function measureSpan(mesh: TriangleMesh, { areas, volumes, kinds }: FaceMeasures, first: number, end: number): number {
  const { positions: p, indices } = mesh;
  let area = 0;
  for (let face = first; face < end; face++) {
    const a = 3 * indices[3 * face];
    const b = 3 * indices[3 * face + 1];
    const c = 3 * indices[3 * face + 2];
    setAreaNormal(normal, mesh, 3 * face);
    const length = lengthAt(normal, 0);
    area += length / 2;
    volumes[face] = (p[a] * normal[0] + p[a + 1] * normal[1] + p[a + 2] * normal[2]) / 6;
    if (length > FLATNESS * Math.max(apartSquared(p, a, b), apartSquared(p, b, c), apartSquared(p, c, a)))
      areas[face] = length / 2;
    else kinds[face] = KIND.degenerate;
  }
  return area;
}

/** In double precision, which a GPU lacks. */
export async function measureFaces(mesh: TriangleMesh, signal?: AbortSignal): Promise<FaceMeasures> {
  const count = mesh.indices.length / 3;
  const kinds = new Uint8Array(4 * Math.ceil(count / 4));
  const measures = { areas: new Float64Array(count), volumes: new Float64Array(count), area: 0, kinds };
  await inSpans(count, signal, (first, end) => (measures.area += measureSpan(mesh, measures, first, end)));
  return measures;
}

/** Of a face that is not degenerate. */
export function setUnitNormal(unit: Float64Array, mesh: TriangleMesh, face: number): void {
  setAreaNormal(unit, mesh, 3 * face);
  const length = lengthAt(unit, 0);
  for (let axis = 0; axis < 3; axis++) unit[axis] /= length;
}

export const lengthSquared = (from: Vec3, to: Vec3): number =>
  (to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2 + (to[2] - from[2]) ** 2;

/** The same corners in the same cyclic order, with the ends of the longest edge first. */
export function fromLongestEdge<Corner>(
  a: Corner,
  b: Corner,
  c: Corner,
  size: (from: Corner, to: Corner) => number,
): Corner[] {
  const [ab, bc, ca] = [size(a, b), size(b, c), size(c, a)];
  return ab >= bc && ab >= ca ? [a, b, c] : bc >= ca ? [b, c, a] : [c, a, b];
}

/** How far rounding to single precision may have moved the face: two units in the last place of its coordinates. */
export function roundingOf({ positions, indices }: TriangleMesh, face: number): number {
  let largest = 0;
  for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
    const at = 3 * indices[corner];
    largest = Math.max(largest, Math.abs(positions[at]), Math.abs(positions[at + 1]), Math.abs(positions[at + 2]));
  }
  return largest * 2 ** -22;
}
