import { fromColumns, transformDirection, transformPoint, type Mat4 } from '../maths/mat4.ts';
import { cross, normalize, subtract, type Vec3 } from '../maths/vec3.ts';

/** In pixels, from the top left. */
export interface PixelRect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/**
 * A camera as splat trainers define it: it looks along +z, with x right and y down. A point in view space lands at
 * (fx x/z + cx, fy y/z + cy), and pixel (i, j) is sampled at (i + 0.5, j + 0.5).
 */
export interface Camera {
  /** Rigid: a rotation and a translation. */
  readonly worldFromView: Mat4;
  readonly width: number;
  readonly height: number;
  readonly fx: number;
  readonly fy: number;
  /** The principal point. By default the middle of the picture. */
  readonly cx?: number;
  readonly cy?: number;
  /** Above zero. Nothing at this view depth or nearer is drawn. */
  readonly near: number;
  /** A point then lands at (fx x + cx, fy y + cy). Only such a camera has a far plane. */
  readonly orthographic?: { readonly far: number };
  /** Of a window: the whole picture, in the window's own pixels. */
  readonly whole?: PixelRect;
}

/** The struct of that name in `shaders/frame/lens.wesl`. `far` is 0 for a pinhole. */
export type Lens = {
  readonly focalPx: readonly [number, number];
  readonly principalPx: readonly [number, number];
  readonly near: number;
  readonly far: number;
};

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

export const principalPoint = ({ cx, cy, width, height }: Camera): [number, number] => [
  cx ?? width / 2,
  cy ?? height / 2,
];

export function lensOf(camera: Camera): Lens {
  const { fx, fy, near, orthographic } = camera;
  return { focalPx: [fx, fy], principalPx: principalPoint(camera), near, far: orthographic?.far ?? 0 };
}

/** The same camera with another picture size and the same horizontal field of view. */
export function resized(camera: Camera, width: number, height: number): Camera {
  const zoom = width / camera.width;
  const zoomed = { ...camera, width, height, fx: camera.fx * zoom, fy: camera.fy * zoom };
  if (camera.cx === undefined && camera.cy === undefined) return zoomed;
  const [cx, cy] = principalPoint(camera);
  return { ...zoomed, cx: cx * zoom, cy: height / 2 + (cy - camera.height / 2) * zoom };
}

/** The camera of the same picture, stretched to another size. */
export function scaledTo(camera: Camera, width: number, height: number): Camera {
  const [[cx, cy], across, down] = [principalPoint(camera), width / camera.width, height / camera.height];
  return { ...camera, width, height, fx: across * camera.fx, fy: down * camera.fy, cx: across * cx, cy: down * cy };
}

export const wholePicture = ({ whole, width, height }: Camera): PixelRect => whole ?? { x: 0, y: 0, width, height };

/** The camera whose picture is a rectangle of this one's. */
export function windowOf(camera: Camera, { x, y, width, height }: PixelRect): Camera {
  const [cx, cy] = principalPoint(camera);
  const whole = wholePicture(camera);
  return { ...camera, width, height, cx: cx - x, cy: cy - y, whole: { ...whole, x: whole.x - x, y: whole.y - y } };
}

/** The ray through a point of the picture. Its parameter is the view depth. */
export function rayThrough(camera: Camera, xPx: number, yPx: number): Ray {
  const [cx, cy] = principalPoint(camera);
  const [x, y] = [(xPx - cx) / camera.fx, (yPx - cy) / camera.fy];
  return {
    origin: transformPoint(camera.worldFromView, camera.orthographic ? [x, y, 0] : [0, 0, 0]),
    direction: transformDirection(camera.worldFromView, camera.orthographic ? [0, 0, 1] : [x, y, 1]),
  };
}

/** Where a point of view space lands in the picture. */
export function pixelOf(camera: Camera, [x, y, z]: Vec3): [number, number] {
  const [cx, cy] = principalPoint(camera);
  const divisor = camera.orthographic ? 1 : z;
  return [(camera.fx * x) / divisor + cx, (camera.fy * y) / divisor + cy];
}

/** The length that one pixel's height covers at a view depth. */
export const pixelSizeAt = ({ fy, orthographic }: Camera, viewDepth: number): number =>
  (orthographic ? 1 : viewDepth) / fy;

/** What depth buffers hold. It is reversed: 1 at the near plane, and 0 where nothing was drawn. */
export function storedDepthOf({ near, orthographic }: Camera, viewDepth: number): number {
  return orthographic ? (orthographic.far - viewDepth) / (orthographic.far - near) : near / viewDepth;
}

/** Infinite where nothing was drawn. */
export function viewDepthOf({ near, orthographic }: Camera, storedDepth: number): number {
  if (storedDepth <= 0) return Infinity;
  return orthographic ? orthographic.far - storedDepth * (orthographic.far - near) : near / storedDepth;
}

/** Its depth is `storedDepthOf`. */
export function clipFromView(camera: Camera): Mat4 {
  const { fx, fy, width, height, near, orthographic } = camera;
  const [cx, cy] = principalPoint(camera);
  const acrossAndDown = [(2 * fx) / width, 0, 0, 0, 0, (-2 * fy) / height, 0, 0];
  const shift = [(2 * cx) / width - 1, 1 - (2 * cy) / height];
  if (!orthographic) return [...acrossAndDown, ...shift, 0, 1, 0, 0, near, 0];
  const range = orthographic.far - near;
  return [...acrossAndDown, 0, 0, -1 / range, 0, ...shift, orthographic.far / range, 1];
}
