/** The mapper's cameras. Its lengths are working pixels, measured from the middle of the photo. */
import type { Features } from '../../geometry/captures/features.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';

/** A photo that is larger counts as reduced to this, so that one tolerance serves every size. */
const WORKING_SIDE = 1600;

export const pixelsPerWorkingPixel = ({ width, height }: Size): number =>
  Math.max(1, width / WORKING_SIDE, height / WORKING_SIDE);

/** The longer side, in working pixels. */
export const workingSide = (size: Size): number => Math.max(size.width, size.height) / pixelsPerWorkingPixel(size);

export function workingPoint(features: Features, feature: number): [x: number, y: number] {
  const { keypoints, width, height } = features;
  const unit = pixelsPerWorkingPixel(features);
  return [(keypoints[3 * feature] - width / 2) / unit, (keypoints[3 * feature + 1] - height / 2) / unit];
}

/** `stretch` is the vertical focal length over the horizontal one. A fisheye's radius follows the angle, not its tangent. */
export type LensValues = readonly [
  focal: number,
  k1: number,
  k2: number,
  cx: number,
  cy: number,
  stretch: number,
  isFisheye: number,
];

export const plainLens = (focal: number, isFisheye = 0): LensValues => [focal, 0, 0, 0, 0, 1, isFisheye];

/** What photos that were taken alike share. */
export interface Lens {
  values: LensValues;
  /** What is believed before any photo is seen, and how far each value is likely to be from that. */
  readonly expected: LensValues;
  readonly spreads: LensValues;
  /** Photos may share a lens only if they are of one kind; see `PhotoFacts`. */
  readonly kind: string;
  readonly hasExif: boolean;
}

export function newLens(kind: string, size: Size, focal: number, hasExif: boolean, isFisheye: boolean): Lens {
  const offCentre = 0.003 * workingSide(size);
  const spreads = [(hasExif ? 0.01 : 0.2) * focal, 0.1, 0.05, offCentre, offCentre, 0.001, 0] as const;
  const values = plainLens(focal, Number(isFisheye));
  return { values, expected: values, spreads, kind, hasExif };
}

export interface Pose {
  /** From the world's axes to the camera's. */
  readonly rotation: mat3.Mat3;
  readonly centre: vec3.Vec3;
}

/** Turns the camera by the first three numbers, a rotation vector in its own axes, and moves it by the next three. */
export function movedPose({ rotation, centre }: Pose, step: ArrayLike<number>, distance = 1): Pose {
  return {
    rotation: mat3.multiply(mat3.fromRotationVector(vec3.at(step, 0)), rotation),
    centre: vec3.add(centre, vec3.scale(vec3.at(step, 1), distance)),
  };
}

function fisheyeBend(square: number): number {
  const radius = Math.sqrt(square) + 1e-12;
  return Math.atan(radius) / radius;
}

/** Rays further from the axis have no use, since depths are measured along it. */
const WIDEST_ANGLE = 1.5;

/** The factor that undoes a fisheye's bend, for a place that many focal lengths from the middle. */
export const unbending = (angle: number): number => Math.tan(Math.min(WIDEST_ANGLE, angle + 1e-12)) / (angle + 1e-12);

/** Where `project` leaves its results, since it runs millions of times and must not allocate. */
export class Projection {
  u = 0.5;
  v = 0.5;
  /** The tangents before distortion, and the depth. */
  x = 0.5;
  y = 0.5;
  depth = 0.5;
  /** What a fisheye multiplies the tangents by, and the square of the radius after that. */
  bend = 0.5;
  square = 0.5;
  /** The derivatives of u and then v by the point's place in the camera's axes, and in the world's. */
  readonly byView = new Float64Array(6);
  readonly byWorld = new Float64Array(6);

  /** Returns false for a point behind the camera. */
  project({ rotation: r, centre }: Pose, lens: LensValues, points: ArrayLike<number>, point: number): boolean {
    const a = points[3 * point] - centre[0];
    const b = points[3 * point + 1] - centre[1];
    const c = points[3 * point + 2] - centre[2];
    const depth = r[6] * a + r[7] * b + r[8] * c;
    const x = (r[0] * a + r[1] * b + r[2] * c) / depth;
    const y = (r[3] * a + r[4] * b + r[5] * c) / depth;
    const bend = lens[6] === 0 ? 1 : fisheyeBend(x * x + y * y);
    const square = bend * bend * (x * x + y * y);
    const scale = lens[0] * bend * (1 + square * (lens[1] + square * lens[2]));
    this.bend = bend;
    this.square = square;
    this.x = x;
    this.y = y;
    this.depth = depth;
    this.u = scale * x + lens[3];
    this.v = scale * y * lens[5] + lens[4];
    return depth > 0;
  }

  /** Fills `byView` and `byWorld` for the point that was projected last. */
  differentiate({ rotation: r }: Pose, lens: LensValues): void {
    const { x, y, bend, square, byView, byWorld } = this;
    const nearness = lens[0] / this.depth;
    const scale = nearness * bend * (1 + square * (lens[1] + square * lens[2]));
    let growth = nearness * 2 * (lens[1] + 2 * square * lens[2]);
    if (lens[6] !== 0) {
      const slope = 1 / (1 + x * x + y * y);
      growth = growth * bend * bend * slope + (scale * (slope / bend - 1)) / (x * x + y * y + 1e-12);
    }
    byView[0] = scale + growth * x * x;
    byView[1] = growth * x * y;
    byView[3] = lens[5] * byView[1];
    byView[4] = lens[5] * (scale + growth * y * y);
    for (let row = 0; row < 6; row += 3) {
      byView[row + 2] = -byView[row] * x - byView[row + 1] * y;
      for (let k = 0; k < 3; k++)
        byWorld[row + k] = byView[row] * r[k] + byView[row + 1] * r[3 + k] + byView[row + 2] * r[6 + k];
    }
  }
}

/** The direction in the camera's axes, with a depth of 1, that the lens shows at a place. */
export function rayThrough(lens: LensValues, u: number, v: number): vec3.Vec3 {
  const x = (u - lens[3]) / lens[0];
  const y = (v - lens[4]) / (lens[0] * lens[5]);
  let scale = 1;
  for (let step = 0; step < 4; step++) {
    const square = scale * scale * (x * x + y * y);
    const slope = Math.max(0.2, 1 + square * (3 * lens[1] + 5 * square * lens[2]));
    scale -= (scale * (1 + square * (lens[1] + square * lens[2])) - 1) / slope;
  }
  if (lens[6] !== 0) scale *= unbending(scale * Math.hypot(x, y));
  return [scale * x, scale * y, 1];
}
