import { clamp } from '../maths/clamp.ts';
import { between, type Vec3 } from '../maths/vec3.ts';

/** The colour at a share, from 0 to 1, of the way along evenly spaced colours. */
export function rampColor(ramp: readonly Vec3[], share: number): Vec3 {
  const at = clamp(share, 0, 1) * (ramp.length - 1);
  const first = Math.min(Math.floor(at), ramp.length - 2);
  return between(ramp[first], ramp[first + 1], at - first);
}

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
