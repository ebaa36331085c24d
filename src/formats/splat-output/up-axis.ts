import * as mat4 from '../../geometry/maths/mat4.ts';
import { directionOf, type UpAxis } from '../../geometry/models/model.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { GLTF_FROM_TRAINER } from '../gltf/splat-attributes.ts';

/** The up axis of splats after a transform. Whoever turns that axis away has chosen an up of their own, the trainers'. */
export function upAxisAfter(upAxis: UpAxis = '-y', transform: mat4.Mat4): UpAxis {
  const up = directionOf(upAxis);
  return vec3.dot(up, vec3.normalize(mat4.transformDirection(transform, up))) > 1 - 1e-9 ? upAxis : '-y';
}

/** Turns splats to the trainers' axes, so that they open standing and facing as they did before. */
export function trainerFrom(upAxis: UpAxis): mat4.Mat4 {
  if (upAxis === '-y') return mat4.IDENTITY;
  const standing = mat4.compose([0, 0, 0], quat.between(directionOf(upAxis), [0, 1, 0]), [1, 1, 1]);
  return mat4.multiply(GLTF_FROM_TRAINER, standing).map(Math.round);
}
