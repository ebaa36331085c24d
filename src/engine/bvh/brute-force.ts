import type { Ray } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { elementCount, type Primitive } from '../../geometry/meshes/mesh.ts';
import {
  add,
  at,
  cross,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
} from '../../geometry/maths/vec3.ts';
import type { Hit, RayOptions } from './cast-rays.ts';

/** The answer that tests hold the GPU to: every element against every ray, in world space and in doubles. */
export interface WorldElement {
  readonly instance: number;
  readonly element: number;
  readonly corners: readonly Vec3[];
}

export const CORNER_COUNTS: Readonly<Record<Primitive['kind'], number>> = { points: 1, lines: 2, triangles: 3 };

export type Shape = Pick<Primitive, 'kind' | 'positions' | 'indices'>;

interface Contact {
  readonly t: number;
  /** How far inside the element's edge or the cone's the ray is, as a part of the whole. Negative outside. */
  readonly inside: number;
}

export function cornersOf({ kind, positions, indices }: Shape, element: number): Vec3[] {
  const length = CORNER_COUNTS[kind];
  return Array.from({ length }, (_, i) => at(positions, kind === 'points' ? element : indices[length * element + i]));
}

export function worldElements(
  instances: readonly { shape: Primitive; worldFromGeometry: mat4.Mat4 }[],
): WorldElement[] {
  return instances.flatMap(({ shape, worldFromGeometry }, instance) =>
    Array.from({ length: elementCount(shape) }, (_, element) => ({
      instance,
      element,
      corners: cornersOf(shape, element).map((corner) => mat4.transformPoint(worldFromGeometry, corner)),
    })),
  );
}

/** Möller and Trumbore's test, not the GPU's. */
export function meetTriangle({ origin, direction }: Ray, [a, b, c]: readonly Vec3[]): Contact {
  const [ab, ac, fromA] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
  const [p, q] = [cross(direction, ac), cross(fromA, ab)];
  const determinant = dot(ab, p);
  if (Math.abs(determinant) < 1e-12 * Math.sqrt(dot(ab, ab) * dot(p, p))) return { t: NaN, inside: -Infinity };
  const [u, v] = [dot(fromA, p) / determinant, dot(direction, q) / determinant];
  return { t: dot(ac, q) / determinant, inside: Math.min(u, v, 1 - u - v) };
}

function meetPoint({ origin, direction }: Ray, point: Vec3, radiusPerDepth: number): Contact {
  const offset = subtract(point, origin);
  const t = dot(offset, direction) / dot(direction, direction);
  return { t, inside: t > 0 ? 1 - length(subtract(offset, scale(direction, t))) / (radiusPerDepth * t) : -Infinity };
}

/** Seen from the origin, the line is nearest the ray where it crosses the ray's shadow on their common plane. */
function meetSegment(ray: Ray, [a, b]: readonly Vec3[], radiusPerDepth: number): Contact {
  const [toA, ab] = [subtract(a, ray.origin), subtract(b, a)];
  const across = cross(cross(toA, ab), ray.direction);
  const crossing = -dot(toA, across) / dot(ab, across);
  return [0, 1, ...(crossing > 0 && crossing < 1 ? [crossing] : [])]
    .map((u) => meetPoint(ray, add(a, scale(ab, u)), radiusPerDepth))
    .reduce((best, contact) => (contact.inside > best.inside ? contact : best));
}

function meet(ray: Ray, corners: readonly Vec3[], radiusPerDepth: number): Contact {
  if (corners.length === 3) return meetTriangle(ray, corners);
  return corners.length === 2 ? meetSegment(ray, corners, radiusPerDepth) : meetPoint(ray, corners[0], radiusPerDepth);
}

/** Single precision may fall either way this near an edge, or between two hits whose t differ by this part. */
export const EDGE = 2e-3;
const SAME_T = 1e-4;

/** However near the hit, t is a blend of the corners' distances, and carries a few roundings of those. */
function roundingOfT({ origin, direction }: Ray, corners: readonly Vec3[]): number {
  return (2 ** -21 * Math.max(...corners.map((corner) => length(subtract(corner, origin))))) / length(direction);
}

/** What is wrong with `hit` as the ray's closest, if anything. */
export function faultOf(
  elements: readonly WorldElement[],
  ray: Ray,
  hit: Hit | undefined,
  { radiusPerDepth = 0, tMin = 0, tMax = Infinity }: RayOptions = {},
): string | undefined {
  let confirmed = !hit;
  for (const { instance, element, corners } of elements) {
    const { t, inside } = meet(ray, corners, radiusPerDepth);
    if (instance === hit?.instance && element === hit.element) {
      const tolerance = SAME_T * t + roundingOfT(ray, corners);
      confirmed = inside > -EDGE && Math.abs(t - hit.t) <= tolerance && hit.t >= tMin && hit.t <= tMax;
    } else if (inside > EDGE && t > tMin && t < (hit?.t ?? tMax) * (1 - SAME_T)) {
      return `missed element ${element} of instance ${instance} at t = ${t}, for ${JSON.stringify(hit)}`;
    }
  }
  return confirmed ? undefined : `${JSON.stringify(hit)} is no hit`;
}

/** From a point to a triangle, a segment or another point. */
export function distanceTo(point: Vec3, corners: readonly Vec3[]): number {
  const edges = corners.map((from, i) => [from, subtract(corners[(i + 1) % corners.length], from)]);
  const normal = corners.length === 3 && normalize(cross(edges[0][1], edges[1][1]));
  if (normal && edges.every(([from, edge]) => dot(cross(edge, subtract(point, from)), normal) > 0))
    return Math.abs(dot(subtract(point, corners[0]), normal));
  const toEdge = ([from, edge]: Vec3[]): number => {
    const share = Math.max(0, Math.min(1, dot(subtract(point, from), edge) / dot(edge, edge) || 0));
    return distance(point, add(from, scale(edge, share)));
  };
  return Math.min(...edges.map(toEdge));
}
