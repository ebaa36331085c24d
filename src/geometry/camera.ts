import { column, fromColumns, transformDirection, type Mat4 } from './mat4.ts';
import { cross, normalize, subtract, type Vec3 } from './vec3.ts';

/**
 * A pinhole camera as splat trainers define it: it looks along +z, with x right and y down. A point in view space lands
 * at (fx x/z + width/2, fy y/z + height/2), and pixel (i, j) is sampled at (i + 0.5, j + 0.5).
 */
export interface Camera {
  /** Rigid: a rotation and a translation. */
  readonly worldFromView: Mat4;
  readonly width: number;
  readonly height: number;
  readonly fx: number;
  readonly fy: number;
  /** Nothing at this view depth or nearer is drawn. There is no far plane. */
  readonly near: number;
}

export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

/** Where trainers cull splats, whatever the scene's size. */
export const TRAINER_NEAR = 0.2;

export function lookAt(position: Vec3, target: Vec3, up: Vec3): Mat4 {
  const forward = normalize(subtract(target, position));
  const side = cross(forward, up);
  const right = normalize(Math.hypot(...side) > 1e-9 ? side : cross(forward, [up[1], up[2], up[0]]));
  return fromColumns(right, cross(forward, right), forward, position);
}

/** The focal length at which `sidePx` pixels span the angle. */
export function focalLengthPx(sidePx: number, fieldOfViewRadians: number): number {
  return sidePx / (2 * Math.tan(fieldOfViewRadians / 2));
}

/** The same camera with another picture size and the same horizontal field of view. */
export function resized(camera: Camera, width: number, height: number): Camera {
  const zoom = width / camera.width;
  return { ...camera, width, height, fx: camera.fx * zoom, fy: camera.fy * zoom };
}

/** The ray through a point of the picture. Its parameter is the view depth. */
export function rayThrough(camera: Camera, xPx: number, yPx: number): Ray {
  const inView: Vec3 = [(xPx - camera.width / 2) / camera.fx, (yPx - camera.height / 2) / camera.fy, 1];
  return { origin: column(camera.worldFromView, 3), direction: transformDirection(camera.worldFromView, inView) };
}

/** Reversed depth without a far plane: the depth buffer holds near / z, and 0 where nothing was drawn. */
export function clipFromView({ fx, fy, width, height, near }: Camera): Mat4 {
  return [(2 * fx) / width, 0, 0, 0, 0, (-2 * fy) / height, 0, 0, 0, 0, 0, 1, 0, 0, near, 0];
}
