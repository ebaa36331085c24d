import type { Vec3 } from '../geometry/maths/vec3.ts';

/** By position on the keyboard, so that the cluster is the same on every layout. Right, up, forward. */
export const HEADINGS: Partial<Record<string, Vec3>> = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyQ: [0, -1, 0],
  KeyE: [0, 1, 0],
};
/** Speed follows the distance to the target, so it suits a ring as well as a town. */
export const TARGET_DISTANCES_PER_SECOND = 0.6;
export const SPRINT = 3;
/** After a stall, do not leap. */
export const MAX_STEP_SECONDS = 0.1;
