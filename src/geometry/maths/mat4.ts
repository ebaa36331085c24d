import type { Quat } from './quat.ts';
import { add, cross, scale, type Vec3 } from './vec3.ts';

/**
 * Sixteen doubles, by columns, as in WGSL and glTF. Compose matrices here and upload only the product (`viewFromModel`),
 * so that coordinates in the millions cancel before they meet single precision.
 */
export type Mat4 = readonly number[];

export function fromColumns(x: Vec3, y: Vec3, z: Vec3, origin: Vec3): Mat4 {
  return [x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1];
}

export const translation = (offset: Vec3): Mat4 => fromColumns([1, 0, 0], [0, 1, 0], [0, 0, 1], offset);

export const IDENTITY: Mat4 = translation([0, 0, 0]);

export const column = (m: Mat4, index: number): Vec3 => [m[4 * index], m[4 * index + 1], m[4 * index + 2]];

/** Scales, then rotates, then translates. */
export function compose(position: Vec3, [x, y, z, w]: Quat, size: Vec3): Mat4 {
  return fromColumns(
    scale([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)], size[0]),
    scale([2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)], size[1]),
    scale([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], size[2]),
    position,
  );
}

/** The transform `b` followed by the transform `a`. */
export function multiply(a: Mat4, b: Mat4): Mat4 {
  const product = IDENTITY.slice();
  for (let first = 0; first < 16; first += 4) {
    for (let row = 0; row < 4; row++) {
      product[first + row] =
        a[row] * b[first] + a[row + 4] * b[first + 1] + a[row + 8] * b[first + 2] + a[row + 12] * b[first + 3];
    }
  }
  return product;
}

export const equals = (a: Mat4, b: Mat4): boolean => a === b || a.every((value, i) => value === b[i]);

export function transformDirection(m: Mat4, [x, y, z]: Vec3): Vec3 {
  return [m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z];
}

export const transformPoint = (m: Mat4, point: Vec3): Vec3 => add(transformDirection(m, point), column(m, 3));

/** Of the linear part. Negative for a transform that mirrors. */
export const determinant = (m: Mat4): number =>
  m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);

/** The even scale that changes volumes as much. */
export const meanScale = (m: Mat4): number => Math.cbrt(Math.abs(determinant(m)));

/** Inverts an affine transform. A singular one gives non-finite numbers. */
export function invert(m: Mat4): Mat4 {
  const [x, y, z] = [column(m, 0), column(m, 1), column(m, 2)];
  const rows = [cross(y, z), cross(z, x), cross(x, y)].map((row) => scale(row, 1 / determinant(m)));
  const across = (index: number): Vec3 => [rows[0][index], rows[1][index], rows[2][index]];
  const linear = fromColumns(across(0), across(1), across(2), [0, 0, 0]);
  return multiply(linear, translation(scale(column(m, 3), -1)));
}
