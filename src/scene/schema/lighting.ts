import { z } from 'zod';
import { color, id, magnitude, name, quaternion, share, vec3 } from './values.ts';

/** Its fields are those of geometry/light.ts, with a rotation that turns -Z to the light's direction. */
export const lightSchema = z
  .object({
    id,
    name,
    visible: z.boolean(),
    kind: z.enum(['sun', 'point', 'spot']),
    position: vec3,
    rotation: quaternion,
    color,
    intensity: magnitude,
    coneDegrees: z.number().min(1).max(180),
    coneSoftness: share,
  })
  .readonly();

/** A panorama that lights the scene in place of the built-in studio. */
export const environmentSchema = z
  .object({
    asset: id,
    name,
    /** About +Y. */
    rotationDegrees: z.number().min(-360).max(360),
    intensity: magnitude,
    /** Whether it is also seen behind the scene. */
    backdrop: z.boolean(),
  })
  .readonly();

export type SceneLight = z.infer<typeof lightSchema>;
export type Environment = z.infer<typeof environmentSchema>;
