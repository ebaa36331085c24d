import type { Vec3 } from './vec3.ts';

const SAMPLES = 255;
/** Nearer than this, single precision resolves a ten-thousandth of a unit. */
const FAR = 1024;

/**
 * A point to store positions relative to: zero on each axis unless they lie far out for their spread, as map coordinates
 * do. It goes by medians, since scanners write zeros for the points that they missed.
 */
export function localOrigin(positions: ArrayLike<number>): Vec3 {
  const step = 3 * Math.ceil(positions.length / 3 / SAMPLES);
  const along = (axis: number): number => {
    let isNear = true;
    for (let at = axis; isNear && at < positions.length; at += step) isNear = Math.abs(positions[at]) <= FAR;
    if (isNear) return 0;
    const values: number[] = [];
    for (let at = axis; at < positions.length; at += step)
      if (Number.isFinite(positions[at])) values.push(positions[at]);
    values.sort((a, b) => a - b);
    const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => values[Math.floor(share * values.length)]);
    return Math.abs(middle) > Math.max(FAR, 16 * (high - low)) ? Math.round(middle) : 0;
  };
  return [along(0), along(1), along(2)];
}
