import { pixelOf, pixelSizeAt, rayThrough, type Camera } from '../cameras/camera.ts';
import { clamp } from '../maths/clamp.ts';
import * as mat4 from '../maths/mat4.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { Features } from './features.ts';
import { circleThrough } from './figures.ts';

/** In the order in which they win over each other. */
export const SNAP_KINDS = ['centre', 'corner', 'edge', 'vertex'] as const;

export interface Snap {
  readonly kind: (typeof SNAP_KINDS)[number];
  /** In the world. */
  readonly point: Vec3;
  readonly viewDepth: number;
  /** Three points of the circle that it is the centre of, or lies on. */
  readonly circle?: readonly Vec3[];
}

export interface Aim {
  readonly camera: Camera;
  readonly atPx: readonly [number, number];
  readonly reachPx: number;
  /** The surface under the pointer, which hides what lies well behind it. */
  readonly surface?: Vec3;
}

/** A surface that is seen at a slant comes this many times nearer or farther within the reach. */
const STEEPEST = 3;

/** The point of a segment that is nearest to the line through zero along a unit vector. */
function nearestToLine(from: Vec3, to: Vec3, along: Vec3): Vec3 {
  const across = (vector: Vec3): Vec3 => vec3.subtract(vector, vec3.scale(along, vec3.dot(vector, along)));
  const [start, run] = [across(from), across(vec3.subtract(to, from))];
  return vec3.between(from, to, clamp(-vec3.dot(start, run) / vec3.dot(run, run) || 0, 0, 1));
}

/** The feature of one mesh that the pointer is on, if any. */
export function snapTo(
  features: Features,
  worldFromMesh: mat4.Mat4,
  { camera, atPx, reachPx, surface }: Aim,
): Snap | undefined {
  const viewFromWorld = mat4.invert(camera.worldFromView);
  const inWorld = (point: Vec3): Vec3 => mat4.transformPoint(worldFromMesh, point);
  const surfaceDepth = surface ? mat4.transformPoint(viewFromWorld, surface)[2] : Infinity;
  let best: (Snap & { cost: number }) | undefined;
  const offer = (kind: Snap['kind'], point: Vec3, leeway = 0): void => {
    const inView = mat4.transformPoint(viewFromWorld, point);
    const [[x, y], viewDepth] = [pixelOf(camera, inView), inView[2]];
    const offPx = Math.hypot(x - atPx[0], y - atPx[1]);
    const isSeen =
      viewDepth > camera.near &&
      viewDepth < surfaceDepth + leeway + STEEPEST * reachPx * pixelSizeAt(camera, viewDepth);
    // The two ends of a hole that is seen straight on are equally near on screen.
    const cost = offPx * pixelSizeAt(camera, viewDepth) + 0.2 * viewDepth;
    if (offPx <= reachPx && isSeen && !(best && best.cost <= cost)) best = { kind, point, viewDepth, cost };
  };

  // Most of a mesh is far from the pointer, which this tells without making a vector for each vertex.
  const ray = rayThrough(camera, ...atPx);
  const meshFromWorld = mat4.invert(worldFromMesh);
  const eye = mat4.transformPoint(meshFromWorld, ray.origin);
  const along = vec3.normalize(mat4.transformDirection(meshFromWorld, ray.direction));
  const stretch = Math.hypot(...[0, 1, 2].map((axis) => vec3.length(mat4.column(meshFromWorld, axis))));
  const widthAt = (distance: number): number =>
    reachPx * (camera.orthographic ? stretch / camera.fy : (4 * distance) / camera.fy);
  const isNearRay = (values: Float32Array, at: number, margin = 0): boolean => {
    const [x, y, z] = [values[at] - eye[0], values[at + 1] - eye[1], values[at + 2] - eye[2]];
    const depth = x * along[0] + y * along[1] + z * along[2];
    return x * x + y * y + z * z - depth * depth <= (widthAt(Math.abs(depth) + margin) + margin) ** 2;
  };
  const offerEach = (kind: Snap['kind'], points: Float32Array): void => {
    for (let at = 0; at < points.length; at += 3)
      if (isNearRay(points, at)) offer(kind, inWorld(vec3.at(points, at / 3)));
  };

  const circles = features.circles.flatMap((own) => {
    const points = own.map(inWorld);
    const circle = circleThrough(points);
    return circle ? { ...circle, points } : [];
  });
  for (const { center, radius } of circles) offer('centre', center, radius / 2);
  if (!best) offerEach('corner', features.corners);
  const { edges } = features;
  for (let at = best ? Infinity : 0; at < edges.length; at += 6) {
    const length = Math.hypot(edges[at + 3] - edges[at], edges[at + 4] - edges[at + 1], edges[at + 5] - edges[at + 2]);
    if (!isNearRay(edges, at, length)) continue;
    const [from, to] = [0, 1].map((end) => vec3.subtract(inWorld(vec3.at(edges, at / 3 + end)), ray.origin));
    offer('edge', vec3.add(ray.origin, nearestToLine(from, to, vec3.normalize(ray.direction))));
  }
  if (!best && surface) offerEach('vertex', features.vertices);
  if (!best) return undefined;

  const { kind, point, viewDepth } = best as Snap;
  const circle = circles.find(({ center, radius, normal }) => {
    const offset = vec3.subtract(point, center);
    // The middle of a side of an octagon lies 8% within its circle.
    const isOnRim =
      Math.abs(vec3.length(offset) / radius - 0.96) < 0.06 && Math.abs(vec3.dot(offset, normal)) < 0.02 * radius;
    return kind === 'centre' ? center === point : isOnRim;
  });
  return { kind, point, viewDepth, circle: circle?.points };
}
