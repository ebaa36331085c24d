import type { Ray } from '../cameras/camera.ts';

/** Six numbers a ray: its origin, and its direction. */
export type PackedRays = Float32Array | Float64Array;

export const packRays = (rays: readonly Ray[]): Float64Array =>
  Float64Array.from(rays.flatMap(({ origin, direction }) => [...origin, ...direction]));

const lengthAt = (rays: PackedRays, at: number): number => Math.hypot(rays[at], rays[at + 1], rays[at + 2]);

export const directionLength = (rays: PackedRays, ray: number): number => lengthAt(rays, 6 * ray + 3);

export function checkPackedRays(rays: PackedRays): void {
  if (rays.length % 6 !== 0) throw new RangeError(`Rays take six numbers each, and there are ${rays.length}`);
  for (let ray = 0; ray < rays.length / 6; ray++) {
    const length = directionLength(rays, ray);
    if (!(length > 0 && length < Infinity && lengthAt(rays, 6 * ray) < 1e37)) {
      throw new RangeError(`Ray ${ray} needs a finite origin, and a finite direction that is not zero`);
    }
  }
}
