import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** In display space. They lie over any picture, so unlike the page's colours they are the same in both themes. */
export const AXIS_COLORS: readonly Vec3[] = [
  [0.95, 0.33, 0.38],
  [0.4, 0.78, 0.36],
  [0.28, 0.55, 1],
];
export const SELECTION_COLOR: Vec3 = [0.42, 0.57, 1];
export const ACTIVE_COLOR: Vec3 = [1, 0.8, 0.25];
export const NEUTRAL_COLOR: Vec3 = [0.96, 0.96, 0.97];
/** Goes under a light line, a little wider than it, so that the line shows on a light picture too. */
export const UNDERLAY = [0, 0, 0, 0.55] as const;
export const BVH_COLOR: Vec3 = [0.98, 0.62, 0.16];
/** A mid grey shows on a dark background and on a light one. */
export const GRID_COLOR: Vec3 = [0.52, 0.54, 0.58];
