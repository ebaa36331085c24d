import type { Vec3 } from './vec3.ts';

export const MAX_LIGHTS = 256;

/** A punctual light, as glTF's KHR_lights_punctual has them. */
export interface Light {
  readonly kind: 'sun' | 'point' | 'spot';
  readonly position: Vec3;
  /** The way that a sun or a spot shines. */
  readonly direction: Vec3;
  /** Linear. */
  readonly color: Vec3;
  /** A sun's irradiance; the others' irradiance at a distance of 1. */
  readonly intensity: number;
  /** A spot's whole opening angle. */
  readonly coneDegrees: number;
  /** The share of that angle over which it fades out. */
  readonly coneSoftness: number;
}
