import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

/** A transform is flat when its columns span less than this part of the volume that their lengths could. */
const FLAT = 1e-6;
/** The scale that stands in for zero, relative to the other two. */
const THICKNESS = 1e-4;

const columnsOf = (m: mat4.Mat4): vec3.Vec3[] => [mat4.column(m, 0), mat4.column(m, 1), mat4.column(m, 2)];

/**
 * A model scaled to zero along one axis is still drawn, so it must still be hit. The cofactor matrix of a flat transform
 * takes the lost direction to the normal of what is left, so a little of it restores a thickness.
 */
function thickened(m: mat4.Mat4): mat4.Mat4 {
  const [x, y, z] = columnsOf(m);
  const cofactors = [vec3.cross(y, z), vec3.cross(z, x), vec3.cross(x, y)];
  const factor = THICKNESS / Math.sqrt(Math.hypot(...cofactors.flat()));
  const [newX, newY, newZ] = [x, y, z].map((column, i) => vec3.add(column, vec3.scale(cofactors[i], factor)));
  return mat4.fromColumns(newX, newY, newZ, mat4.column(m, 3));
}

/** This runs for every instance of every update, so it allocates nothing. False if any of it is not a number. */
function isSolid(m: mat4.Mat4): boolean {
  const volume =
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
  let most = FLAT * FLAT;
  for (let at = 0; at < 12; at += 4) {
    const squared = m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2];
    if (!(squared > 1e-70 && squared < 1e70)) return false;
    most *= squared;
  }
  return volume * volume > most && Math.abs(m[12]) + Math.abs(m[13]) + Math.abs(m[14]) < 1e37;
}

/** The transform that rays meet. Nothing, for one that does not fit floats or that leaves no area to hit. */
export function usableTransform(given: mat4.Mat4): mat4.Mat4 | undefined {
  if (isSolid(given)) return given;
  const thick = thickened(given);
  return isSolid(thick) ? thick : undefined;
}

/** The nine numbers of a `mat3x3f`. */
export const linearPart = (m: mat4.Mat4): number[] => columnsOf(m).flat();

/** The `FarPosition` of `shaders/bvh/instance.wesl`. */
export function farPosition(world: vec3.Vec3, sceneOrigin: vec3.Vec3): { rounded: number[]; rest: number[] } {
  const position = vec3.subtract(world, sceneOrigin);
  return { rounded: position.map(Math.fround), rest: position.map((value) => value - Math.fround(value)) };
}
