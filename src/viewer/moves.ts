/** What a visitor's input does in the orbit and in flight. `walking.ts` has the third way to move. */
import { TARGET_DISTANCES_PER_SECOND } from '../controls/flight-keys.ts';
import { withinOrbit, withinReach } from '../controls/limits.ts';
import { fly, look, LOOK_RADIANS_PER_PX, orbit, pan, shifted, targetDistance, zoom } from '../controls/navigation.ts';
import { moved, type Point } from '../controls/screen.ts';
import { focalLengthPx } from '../geometry/cameras/camera.ts';
import { longestSide } from '../geometry/maths/bounds.ts';
import { clamp } from '../geometry/maths/clamp.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { sceneBounds } from '../runtime/node-bounds.ts';
import type { SceneRuntime } from '../runtime/scene-runtime.ts';
import type { CameraPose } from '../scene/document.ts';
import type { CameraLimits } from '../scene/schema/presentation.ts';
import type { Pilot } from './pilot.ts';

/** Lengths on the canvas are in CSS pixels. */
export interface Moves {
  /** The camera is on its way down to the ground, which no input may interrupt. */
  readonly isLanding?: boolean;
  drag(by: Point): void;
  pan(by: Point): void;
  /** A factor under 1 comes closer. */
  zoom(factor: number, fromCentre: Point): void;
  /** By keys: to the right, up and forward, each in seconds at the usual pace. */
  travel(by: Vec3): void;
  /** To a point of a surface. */
  goTo(point: Vec3): void;
}

export interface MoveContext {
  readonly runtime: SceneRuntime;
  readonly pilot: Pilot;
  readonly canvas: HTMLCanvasElement;
  readonly limits: CameraLimits;
  readonly start: CameraPose;
}

/** A flight to a tapped point covers this share of the way. */
const APPROACH = 0.7;
/** A flight's pace follows the distance to the target, within these shares of the scene's size. */
const PACE_SHARES = [0.1, 1] as const;

/** Turns the camera where it stands, so that the picture follows the drag. */
export function lookAround({ pilot, canvas }: MoveContext, by: Point): CameraPose {
  const { fieldOfViewDegrees } = pilot.pose;
  const radiansPerPx = 1 / focalLengthPx(canvas.clientHeight, (fieldOfViewDegrees * Math.PI) / 180);
  return look({ ...pilot.pose, orthographic: undefined }, moved([0, 0], by, -radiansPerPx / LOOK_RADIANS_PER_PX));
}

export function orbiting(context: MoveContext): Moves {
  const { pilot, canvas, limits, start } = context;
  const set = (pose: CameraPose): void => pilot.set(withinOrbit(pose, limits, start));
  const zoomBy: Moves['zoom'] = (factor, fromCentre) => {
    const distance = targetDistance(pilot.pose);
    const allowed = clamp(factor * distance, limits.nearest ?? 0, limits.farthest ?? Infinity) / distance;
    set(zoom(pilot.pose, allowed, fromCentre, canvas.clientHeight));
  };
  return {
    drag: (by) => set(orbit(pilot.pose, by)),
    pan: (by) => set(pan(pilot.pose, by, canvas.clientHeight)),
    zoom: zoomBy,
    travel([right, up, forward]) {
      set(fly(pilot.pose, vec3.scale([right, up, 0], TARGET_DISTANCES_PER_SECOND * targetDistance(pilot.pose))));
      zoomBy(Math.exp(-forward), [0, 0]);
    },
    goTo: (target) =>
      pilot.glideTo(
        withinOrbit(
          { ...pilot.pose, target, position: vec3.between(pilot.pose.position, target, 0.35) },
          limits,
          start,
        ),
      ),
  };
}

export function flying(context: MoveContext): Moves {
  const { runtime, pilot, canvas, limits, start } = context;
  const allowed = (pose: CameraPose): CameraPose => withinReach({ ...pose, orthographic: undefined }, limits, start);
  const travel = (by: Vec3): void => {
    const size = longestSide(sceneBounds(runtime));
    const distance = clamp(targetDistance(pilot.pose), PACE_SHARES[0] * size, PACE_SHARES[1] * size);
    pilot.set(allowed(fly(pilot.pose, vec3.scale(by, TARGET_DISTANCES_PER_SECOND * distance))));
  };
  return {
    drag: (by) => pilot.set(lookAround(context, by)),
    pan: (by) => pilot.set(allowed(pan(pilot.pose, by, canvas.clientHeight))),
    zoom: (factor) => travel([0, 0, -2 * Math.log(factor)]),
    travel,
    goTo: (point) =>
      pilot.glideTo(allowed(shifted(pilot.pose, vec3.scale(vec3.subtract(point, pilot.pose.position), APPROACH)))),
  };
}
