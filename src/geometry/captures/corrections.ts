/** What a fit learns of each photo besides the splats: how its camera saw colours, and where it really stood. */
import type { Camera } from '../cameras/camera.ts';
import * as mat4 from '../maths/mat4.ts';
import * as quat from '../maths/quat.ts';
import * as vec3 from '../maths/vec3.ts';

/**
 * How a photo shows the splats' colours, in 16 numbers. The first 12 are a row for each of red, green and blue, which
 * takes (red, green, blue, 1). The result is multiplied by e to the sum of the last four times (r^2, r^4, x, y), where
 * (x, y) is the place from the photo's middle, and its length r is 1 in the corners.
 */
export type Look = readonly number[];

export const PLAIN_LOOK: Look = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0];

/**
 * A shift of the camera, and a turn about its centre as an axis times radians, both in its own axes. Then the logarithms
 * of factors for its two focal lengths, which focusing and a rolling shutter change from photo to photo.
 */
export type PoseChange = readonly number[];

export const NO_POSE_CHANGE: PoseChange = [0, 0, 0, 0, 0, 0, 0, 0];

export interface Correction {
  readonly look: Look;
  readonly pose: PoseChange;
}

export function correctedCamera(camera: Camera, { pose }: Pick<Correction, 'pose'>): Camera {
  const turn = vec3.at(pose, 1);
  const rotation = vec3.length(turn) > 0 ? quat.fromAxisAngle(turn, vec3.length(turn)) : quat.IDENTITY;
  const change = mat4.compose(vec3.at(pose, 0), rotation, [1, 1, 1]);
  const [fx, fy] = [camera.fx * Math.exp(pose[6]), camera.fy * Math.exp(pose[7])];
  return { ...camera, fx, fy, worldFromView: mat4.multiply(camera.worldFromView, change) };
}
