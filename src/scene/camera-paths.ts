import { clamp } from '../geometry/maths/clamp.ts';
import * as quat from '../geometry/maths/quat.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { CameraPose } from './document.ts';
import { MAX_PITCH } from './view-pose.ts';

/** The pose at a share of the way, from 0 to 1. */
export type CameraPath = (share: number) => CameraPose;

/** Once round the target, about the vertical. */
export function turntable(pose: CameraPose): CameraPath {
  const arm = vec3.subtract(pose.position, pose.target);
  return (share) => ({
    ...pose,
    position: vec3.add(pose.target, quat.rotate(quat.fromAxisAngle([0, 1, 0], 2 * Math.PI * share), arm)),
  });
}

/** A pose as the numbers that are blended. With yaw and pitch, the camera swings round an object and not through it. */
function channelsOf({ position, target, fieldOfViewDegrees, rollDegrees = 0 }: CameraPose): number[] {
  const [x, y, z] = vec3.subtract(position, target);
  const angles = [Math.atan2(x, z), (rollDegrees * Math.PI) / 180];
  return [...angles, Math.atan2(y, Math.hypot(x, z)), Math.log(Math.hypot(x, y, z)), fieldOfViewDegrees, ...target];
}

const wrapped = (radians: number): number => Math.atan2(Math.sin(radians), Math.cos(radians));

/** The harmonic mean of the steps on either side, and zero at a turning point, so that no channel overshoots. */
function slopeAt(values: readonly number[], at: number): number {
  const [before, after] = [values[at] - values[at - 1], values[at + 1] - values[at]];
  return before * after > 0 ? (2 * before * after) / (before + after) : 0;
}

function hermite(values: readonly number[], at: number, t: number): number {
  const [step, start, end] = [values[at + 1] - values[at], slopeAt(values, at), slopeAt(values, at + 1)];
  return values[at] + t * (start + t * (3 * step - 2 * start - end + t * (start + end - 2 * step)));
}

/** Passes smoothly through two or more poses at even intervals, starting and ending at rest. */
export function pathThrough(poses: readonly CameraPose[]): CameraPath {
  const keys = poses.map(channelsOf);
  const channels = keys[0].map((_, channel) => keys.map((key) => key[channel]));
  // Yaw and roll each take the short way round.
  for (const angles of channels.slice(0, 2)) {
    for (let at = 1; at < angles.length; at++) angles[at] = angles[at - 1] + wrapped(angles[at] - angles[at - 1]);
  }
  return (share) => {
    const place = share * (poses.length - 1);
    const at = Math.min(Math.floor(place), poses.length - 2);
    const [yaw, roll, rise, logDistance, fieldOfViewDegrees, ...middle] = channels.map((values) =>
      hermite(values, at, place - at),
    );
    const [pitch, target] = [clamp(rise, -MAX_PITCH, MAX_PITCH), vec3.at(middle, 0)];
    const arm: vec3.Vec3 = [Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch), Math.cos(pitch) * Math.cos(yaw)];
    return {
      position: vec3.add(target, vec3.scale(arm, Math.exp(logDistance))),
      target,
      fieldOfViewDegrees,
      rollDegrees: (wrapped(roll) * 180) / Math.PI,
      orthographic: poses[Math.round(place)].orthographic,
    };
  };
}
