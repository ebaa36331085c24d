import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { BvhGeometry } from './geometry.ts';

/** The kinds of ray, as in `shaders/bvh/ray.wesl`. */
export const RAY = { camera: 1, shadow: 2, diffuse: 4, glossy: 8, transmission: 16 } as const;
export const ALL_RAYS = 31;
/** The mask of a ray that sees the instances which hold a medium. */
export const VOLUME_RAY = 32;

export type RayKind = keyof typeof RAY;

/** All kinds but those that are switched off. */
export function rayMask(seenBy: Readonly<Partial<Record<RayKind, boolean>>> = {}): number {
  return Object.entries(RAY).reduce((mask, [kind, bit]) => (seenBy[kind as RayKind] === false ? mask : mask | bit), 0);
}

export interface BvhInstance {
  /** Instances with the very same object here share a bottom level. */
  readonly geometry: BvhGeometry;
  readonly worldFromGeometry: Mat4;
  /** The caller's own number. It comes back with each hit, and a local query looks for it. */
  readonly object: number;
  /** Another number of the caller's that comes back with each hit. By default 0. */
  readonly part?: number;
  /** Two or more transforms that stand in for `worldFromGeometry`: evenly spaced over times 0 to 1, and blended linearly. */
  readonly motion?: readonly Mat4[];
  /** The kinds of ray that see it. By default all. */
  readonly rays?: number;
  /** It holds a medium. */
  readonly volume?: boolean;
  /** The part of the light that it stops. By default 1. */
  readonly opacity?: number;
  /** The kernel's `surfaceCoverage` has a say in each of its hits. */
  readonly cutout?: boolean;
}
