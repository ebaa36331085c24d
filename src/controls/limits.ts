import { clamp } from '../geometry/maths/clamp.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { CameraPose } from '../scene/document.ts';
import type { CameraLimits } from '../scene/schema/presentation.ts';
import { anglesOf, shifted, turnedArm } from './navigation.ts';

const RADIANS = Math.PI / 180;

/** Keeps a camera within reach of the start view's target. It still looks the same way. */
export function withinReach(pose: CameraPose, { farthest = Infinity }: CameraLimits, start: CameraPose): CameraPose {
  const offset = vec3.subtract(pose.position, start.target);
  const excess = 1 - farthest / vec3.length(offset);
  return excess > 0 ? shifted(pose, vec3.scale(offset, -excess)) : pose;
}

/** Keeps an orbit's distance and angles within the limits too. */
export function withinOrbit(pose: CameraPose, limits: CameraLimits, start: CameraPose): CameraPose {
  const { nearest = 0, farthest = Infinity, lowestDegrees = -90, highestDegrees = 90, turnDegrees = 180 } = limits;
  const [{ yaw, pitch }, distance] = [anglesOf(pose), vec3.distance(pose.position, pose.target)];
  const unwrapped = yaw - anglesOf(start).yaw;
  const turn = Math.atan2(Math.sin(unwrapped), Math.cos(unwrapped));
  const arm = turnedArm(
    pose,
    clamp(turn, -turnDegrees * RADIANS, turnDegrees * RADIANS) - turn,
    clamp(pitch, lowestDegrees * RADIANS, highestDegrees * RADIANS) - pitch,
  );
  const position = vec3.add(pose.target, vec3.scale(arm, clamp(distance, nearest, farthest) / distance));
  return withinReach({ ...pose, position }, limits, start);
}

const MAX_WIDENED_DEGREES = 100;

/** The field of view is the vertical one, so a phone held upright would cut off the sides of what the author saw. */
export function widenedFor(aspect: number, pose: CameraPose): CameraPose {
  const slope = Math.tan((pose.fieldOfViewDegrees * RADIANS) / 2) / aspect;
  const widened = Math.min((2 * Math.atan(slope)) / RADIANS, MAX_WIDENED_DEGREES);
  return aspect < 1 && widened > pose.fieldOfViewDegrees ? { ...pose, fieldOfViewDegrees: widened } : pose;
}
