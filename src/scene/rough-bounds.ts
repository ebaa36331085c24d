import type { Bounds } from '../geometry/maths/bounds.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { LIMITS } from './document.ts';

/** To about a hundredth of their size, in few digits, since links carry them. Nothing for bounds that a document cannot hold. */
export function roughBounds({ min, max }: Bounds): Bounds | undefined {
  if (![...min, ...max].every((value) => Math.abs(value) < LIMITS.magnitude / 2)) return undefined;
  const size = Math.max(...max.map((value, axis) => value - min[axis]));
  const digits = Math.min(Math.max(2 - Math.floor(Math.log10(size || 1)), 0), 20);
  const rounded = (corner: Vec3): Vec3 => {
    const [x, y, z] = corner.map((value) => Number(value.toFixed(digits)) + 0);
    return [x, y, z];
  };
  return { min: rounded(min), max: rounded(max) };
}
