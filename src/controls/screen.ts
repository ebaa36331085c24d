import { pixelOf, type Camera } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';

/** In CSS pixels from the canvas's top left corner. The cameras that overlays are laid out by are sized in CSS pixels too. */
export type Point = readonly [x: number, y: number];

export const difference = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1];
export const cross = (a: Point, b: Point): number => a[0] * b[1] - a[1] * b[0];
export const moved = (from: Point, by: Point, times: number): Point => [
  from[0] + by[0] * times,
  from[1] + by[1] * times,
];

/** The unit vector from one point to another, or zero if they are the same. */
export const direction = (from: Point, to: Point): Point =>
  moved([0, 0], difference(to, from), 1 / (distance(from, to) || 1));

export function inView({ worldFromView }: Camera, point: Vec3): Vec3 {
  const offset = vec3.subtract(point, mat4.column(worldFromView, 3));
  const along = (axis: number): number => vec3.dot(offset, mat4.column(worldFromView, axis));
  return [along(0), along(1), along(2)];
}

export const project = (camera: Camera, point: Vec3): Point => pixelOf(camera, inView(camera, point));

/** Nothing for a point that is outside the picture, or behind the camera. */
export function seenAt(camera: Camera, point: Vec3): Point | undefined {
  const [x, y] = project(camera, point);
  const inFront = camera.orthographic !== undefined || inView(camera, point)[2] > camera.near;
  return inFront && x >= 0 && x <= camera.width && y >= 0 && y <= camera.height ? [x, y] : undefined;
}

/** From a point back along its line of sight. */
export function towardsCamera({ worldFromView, orthographic, height, fy }: Camera, point: Vec3): Vec3 {
  if (orthographic) return vec3.scale(mat4.column(worldFromView, 2), -height / fy);
  return vec3.subtract(mat4.column(worldFromView, 3), point);
}
