import { add, cross, dot, length, normalize, scale, type Vec3 } from './vec3.ts';

/** A rotation as (x, y, z, w), the order of glTF and three.js. */
export type Quat = readonly [number, number, number, number];

export const IDENTITY: Quat = [0, 0, 0, 1];

export function fromAxisAngle(axis: Vec3, radians: number): Quat {
  const [x, y, z] = normalize(axis);
  const sine = Math.sin(radians / 2);
  return [x * sine, y * sine, z * sine, Math.cos(radians / 2)];
}

/** The rotation `b` followed by the rotation `a`. */
export function multiply([ax, ay, az, aw]: Quat, [bx, by, bz, bw]: Quat): Quat {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export const inverse = ([x, y, z, w]: Quat): Quat => [-x, -y, -z, w];

export function rotate([x, y, z, w]: Quat, vector: Vec3): Vec3 {
  const twice = scale(cross([x, y, z], vector), 2);
  return add(add(vector, scale(twice, w)), cross([x, y, z], twice));
}

/** The shortest turn from one direction to another. */
export function between(from: Vec3, to: Vec3): Quat {
  const axis = cross(normalize(from), normalize(to));
  const radians = Math.atan2(length(axis), dot(normalize(from), normalize(to)));
  if (length(axis) > 1e-9) return fromAxisAngle(axis, radians);
  return fromAxisAngle(cross(from, Math.abs(from[1]) < 0.9 * length(from) ? [0, 1, 0] : [1, 0, 0]), radians);
}
