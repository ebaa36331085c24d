import * as mat4 from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { CameraPose } from './document.ts';
import { worldFromPose } from './view-camera.ts';

/** Just short of straight up or down, where the camera's roll would be undefined. */
export const MAX_PITCH = Math.PI / 2 - 1e-5;

/** The side of its target that the camera stands on. */
export const STANDARD_VIEWS = {
  front: [0, 0, 1],
  right: [1, 0, 0],
  top: [0, Math.sin(MAX_PITCH), Math.cos(MAX_PITCH)],
  back: [0, 0, -1],
  left: [-1, 0, 0],
  bottom: [0, -Math.sin(MAX_PITCH), Math.cos(MAX_PITCH)],
} satisfies Record<string, Vec3>;

export type StandardView = keyof typeof STANDARD_VIEWS;

/** The pose rolled so that `down`, a direction of the world, points down the picture. */
export function rolledTo(pose: CameraPose, down: Vec3): CameraPose {
  const level = worldFromPose({ ...pose, rollDegrees: 0 });
  const radians = Math.atan2(-vec3.dot(down, mat4.column(level, 0)), vec3.dot(down, mat4.column(level, 1)));
  return { ...pose, rollDegrees: Math.abs(radians) < 1e-9 ? undefined : (radians * 180) / Math.PI };
}

export function transformedPose(pose: CameraPose, matrix: mat4.Mat4): CameraPose {
  const [position, target] = [pose.position, pose.target].map((point) => mat4.transformPoint(matrix, point));
  const down = mat4.transformDirection(matrix, mat4.column(worldFromPose(pose), 1));
  return rolledTo({ ...pose, position, target }, down);
}

/** Looks at the same target from one side of it, level. */
export function standardPose(pose: CameraPose, view: StandardView): CameraPose {
  const arm = vec3.scale(STANDARD_VIEWS[view], vec3.distance(pose.position, pose.target));
  return { ...pose, position: vec3.add(pose.target, arm), rollDegrees: undefined };
}
