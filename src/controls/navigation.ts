import { focalLengthPx } from '../geometry/cameras/camera.ts';
import { clamp } from '../geometry/maths/clamp.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { CameraPose } from '../scene/document.ts';
import { worldFromPose } from '../scene/view-camera.ts';
import { MAX_PITCH } from '../scene/view-pose.ts';
import type { Point } from './screen.ts';

const RADIANS_PER_PX = 0.006;
export const LOOK_RADIANS_PER_PX = RADIANS_PER_PX / 2;
const MIN_DISTANCE = 1e-6;
const MAX_DISTANCE = 1e12;

export const targetDistance = ({ position, target }: CameraPose): number => vec3.distance(position, target);

/** Of the arm from the target to the camera: about the vertical from +Z, and above the horizon. */
export function anglesOf({ position, target }: CameraPose): { yaw: number; pitch: number } {
  const [x, y, z] = vec3.subtract(position, target);
  return { yaw: Math.atan2(x, z), pitch: Math.atan2(y, Math.hypot(x, z)) };
}

/** Turns that arm, keeping its length. */
export function turnedArm(pose: CameraPose, yawBy: number, pitchBy: number): Vec3 {
  const before = anglesOf(pose);
  const [yaw, pitch] = [before.yaw + yawBy, clamp(before.pitch + pitchBy, -MAX_PITCH, MAX_PITCH)];
  const unit: Vec3 = [Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch), Math.cos(pitch) * Math.cos(yaw)];
  return vec3.scale(unit, targetDistance(pose));
}

const fromViewAxes = (pose: CameraPose, inView: Vec3): Vec3 => mat4.transformDirection(worldFromPose(pose), inView);

/** The world-space length and direction of a step across the screen, at the target's depth. */
function acrossTarget(pose: CameraPose, [x, y]: Point, heightPx: number): Vec3 {
  const unitsPerPx = targetDistance(pose) / focalLengthPx(heightPx, (pose.fieldOfViewDegrees * Math.PI) / 180);
  return fromViewAxes(pose, [x * unitsPerPx, y * unitsPerPx, 0]);
}

export const shifted = (pose: CameraPose, by: Vec3): CameraPose => ({
  ...pose,
  position: vec3.add(pose.position, by),
  target: vec3.add(pose.target, by),
});

/** A drag as a camera without roll would see it. */
function levelled({ rollDegrees = 0 }: CameraPose, [x, y]: Point): Point {
  const [cosine, sine] = [Math.cos, Math.sin].map((part) => part((rollDegrees * Math.PI) / 180));
  return [cosine * x - sine * y, sine * x + cosine * y];
}

/** Swings the camera round its target, so that the scene turns with the drag. */
export function orbit(pose: CameraPose, dragPx: Point): CameraPose {
  const [x, y] = levelled(pose, dragPx);
  return { ...pose, position: vec3.add(pose.target, turnedArm(pose, -x * RADIANS_PER_PX, y * RADIANS_PER_PX)) };
}

/** Turns the camera where it stands, towards the drag. */
export function look(pose: CameraPose, dragPx: Point): CameraPose {
  const [x, y] = levelled(pose, dragPx);
  return {
    ...pose,
    target: vec3.subtract(pose.position, turnedArm(pose, -x * LOOK_RADIANS_PER_PX, y * LOOK_RADIANS_PER_PX)),
  };
}

/** What lies at the target's depth follows the drag exactly. */
export function pan(pose: CameraPose, dragPx: Point, heightPx: number): CameraPose {
  return shifted(pose, vec3.scale(acrossTarget(pose, dragPx, heightPx), -1));
}

/** Multiplies the distance to the target by `factor`. What is under the cursor, at any depth, stays there. */
export function zoom(pose: CameraPose, factor: number, cursorFromCentrePx: Point, heightPx: number): CameraPose {
  const distance = targetDistance(pose);
  // Far from the origin, doubles run out of digits sooner.
  const nearest = Math.max(MIN_DISTANCE, 1e-11 * vec3.length(pose.target));
  const allowed = clamp(distance * factor, nearest, MAX_DISTANCE) / distance;
  const anchor = vec3.add(pose.target, acrossTarget(pose, cursorFromCentrePx, heightPx));
  const scaled = (point: Vec3): Vec3 => vec3.add(anchor, vec3.scale(vec3.subtract(point, anchor), allowed));
  return { ...pose, position: scaled(pose.position), target: scaled(pose.target) };
}

/** Moves camera and target together. Up is the world's; the other two are the camera's. */
export function fly(pose: CameraPose, [right, up, forward]: Vec3): CameraPose {
  return shifted(pose, vec3.add(fromViewAxes(pose, [right, 0, forward]), [0, up, 0]));
}
