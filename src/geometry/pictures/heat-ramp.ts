import type { Vec3 } from '../maths/vec3.ts';

/** Evenly spaced display colours from cold to hot, rising steadily in lightness. Heat maps and their legends share it. */
export const HEAT_RAMP: readonly Vec3[] = [
  [0.07, 0.05, 0.25],
  [0.4, 0.1, 0.52],
  [0.75, 0.2, 0.42],
  [0.97, 0.52, 0.16],
  [0.99, 0.95, 0.6],
];

/** From no deviation to the most. It lies on a lit surface, so it changes in hue, which shading leaves alone. */
export const DEVIATION_RAMP: readonly Vec3[] = [
  [0.25, 0.42, 0.9],
  [0.2, 0.72, 0.85],
  [0.45, 0.8, 0.4],
  [0.97, 0.82, 0.25],
  [0.9, 0.2, 0.18],
];
