/** Matrices of 3 x 3, by rows. */
import type { Quat } from './quat.ts';
import { at, cross, dot, length, type Vec3 } from './vec3.ts';
import { leastEigenvector } from './linear.ts';

export type Mat3 = readonly number[];

export const IDENTITY: Mat3 = [1, 0, 0, 0, 1, 0, 0, 0, 1];

export const transpose = (m: Mat3): Mat3 => [m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]];

export function multiply(a: Mat3, b: Mat3): Mat3 {
  const product: number[] = [];
  for (let row = 0; row < 9; row += 3)
    for (let i = 0; i < 3; i++) product.push(a[row] * b[i] + a[row + 1] * b[3 + i] + a[row + 2] * b[6 + i]);
  return product;
}

export const transform = (m: Mat3, [x, y, z]: Vec3): Vec3 => [
  m[0] * x + m[1] * y + m[2] * z,
  m[3] * x + m[4] * y + m[5] * z,
  m[6] * x + m[7] * y + m[8] * z,
];

export function cofactors(m: Mat3): Mat3 {
  const [a, b, c] = [at(m, 0), at(m, 1), at(m, 2)];
  return [...cross(b, c), ...cross(c, a), ...cross(a, b)];
}

export const determinant = (m: Mat3): number => dot(at(m, 0), cross(at(m, 1), at(m, 2)));

/** The matrix that takes the cross product with a vector from the left. */
export const crossMatrix = ([x, y, z]: Vec3): Mat3 => [0, -z, y, z, 0, -x, -y, x, 0];

export function fromQuat([x, y, z, w]: Quat): Mat3 {
  const [turn, identity] = [crossMatrix([x, y, z]), IDENTITY];
  return multiply(turn, turn).map((square, i) => identity[i] + 2 * (w * turn[i] + square));
}

/** The rotation about a vector by its length in radians. */
export function fromRotationVector(vector: Vec3): Mat3 {
  const radians = length(vector);
  const factor = radians > 0 ? Math.sin(radians / 2) / radians : 0;
  return fromQuat([factor * vector[0], factor * vector[1], factor * vector[2], Math.cos(radians / 2)]);
}

/** The rotation nearest to any matrix (Horn 1987). */
export function nearestQuat([xx, xy, xz, yx, yy, yz, zx, zy, zz]: Mat3): Quat {
  const agreement = [
    [xx - yy - zz, xy + yx, xz + zx, zy - yz],
    [xy + yx, yy - xx - zz, yz + zy, xz - zx],
    [xz + zx, yz + zy, zz - xx - yy, yx - xy],
    [zy - yz, xz - zx, yx - xy, xx + yy + zz],
  ];
  const [x, y, z, w] = leastEigenvector(Float64Array.from(agreement.flat(), (value) => -value));
  return [x, y, z, w];
}

/** The rotation that takes the vectors `from` nearest to those of `to`. */
export function bestRotation(from: readonly Vec3[], to: readonly Vec3[]): Mat3 {
  const sums = IDENTITY.map((_, i) => from.reduce((sum, vector, k) => sum + to[k][(i / 3) | 0] * vector[i % 3], 0));
  return fromQuat(nearestQuat(sums));
}
