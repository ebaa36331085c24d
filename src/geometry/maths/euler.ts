import * as mat4 from './mat4.ts';
import * as quat from './quat.ts';
import type { Vec3 } from './vec3.ts';

const RADIANS_PER_DEGREE = Math.PI / 180;

/** Turns about the fixed X, then Z, then Y axis. With Y last, an upright object spins without meeting gimbal lock. */
export function rotationFromEuler([x, y, z]: Vec3): quat.Quat {
  const about = (axis: Vec3, degrees: number): quat.Quat => quat.fromAxisAngle(axis, degrees * RADIANS_PER_DEGREE);
  return quat.multiply(about([0, 1, 0], y), quat.multiply(about([0, 0, 1], z), about([1, 0, 0], x)));
}

/** In degrees, above -180 and up to 180. Where Z is a quarter turn, X and Y do the same, and X is taken as 0. */
export function eulerFromRotation(rotation: quat.Quat): Vec3 {
  const m = mat4.compose([0, 0, 0], rotation, [1, 1, 1]);
  const angle = (sine: number, cosine: number): number => {
    const degrees = Math.atan2(sine, cosine) / RADIANS_PER_DEGREE;
    return degrees < -180 + 1e-9 ? 180 : degrees;
  };
  const cosineZ = Math.hypot(m[0], m[2]);
  if (cosineZ < 1e-7) return [0, angle(m[8], m[10]), angle(m[1], 0)];
  // Two triples give each rotation. The one with less turning reads better: (0, 0, 180) and not (180, 180, 0).
  const [first, second] = [1, -1].map((sign): Vec3 => [
    angle(-sign * m[9], sign * m[5]),
    angle(-sign * m[2], sign * m[0]),
    angle(m[1], sign * cosineZ),
  ]);
  const turning = (angles: Vec3): number => angles.reduce((sum, degrees) => sum + Math.abs(degrees), 0);
  return turning(second) < turning(first) - 1e-6 ? second : first;
}
