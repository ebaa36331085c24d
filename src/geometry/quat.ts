import { normalize, type Vec3 } from './vec3.ts';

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
