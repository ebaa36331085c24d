import { column, determinant, transformDirection, transformPoint, type Mat4 } from '../maths/mat4.ts';
import type { InPart } from '../models/parts.ts';
import { normalize, scale, type Vec3 } from '../maths/vec3.ts';

export const MAX_LIGHTS = 256;

/** A punctual light, as glTF's KHR_lights_punctual has them. */
export interface Light extends InPart {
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

/** Of a light at a frame's origin that shines along its -Z. */
export const aimedBy = (frame: Mat4): Pick<Light, 'position' | 'direction'> => ({
  position: column(frame, 3),
  direction: normalize(scale(column(frame, 2), -1)),
});

/** A model's own light, placed with it. It keeps lighting the model as brightly, whatever the scale. */
export function placedLight(light: Light, worldFromModel: Mat4): Light {
  const areaScale = Math.abs(determinant(worldFromModel)) ** (2 / 3);
  return {
    ...light,
    position: transformPoint(worldFromModel, light.position),
    direction: normalize(transformDirection(worldFromModel, light.direction)),
    intensity: light.intensity * (light.kind === 'sun' ? 1 : areaScale),
  };
}
