import { z } from 'zod';
import { MAX_LIGHTS } from '../../geometry/looks/light.ts';
import type { ItemKind } from '../../scene/item-kind.ts';
import { color, id, magnitude, name, quaternion, share, vec3 } from '../../scene/schema/values.ts';

/** Its fields are those of geometry/looks/light.ts, with a rotation that turns -Z to the light's direction. */
const lightSchema = z
  .object({
    id,
    name,
    visible: z.boolean(),
    kind: z.enum(['sun', 'point', 'spot']),
    position: vec3,
    /** It shines along its own -Z. */
    rotation: quaternion,
    /** Linear red, green and blue. */
    color,
    /** The irradiance that it gives. For a point or a spot light, that is at a distance of 1. */
    intensity: magnitude,
    /** The angle of a spot light's cone. */
    coneDegrees: z.number().min(1).max(180),
    coneSoftness: share,
  })
  .readonly();

export type SceneLight = z.infer<typeof lightSchema>;

export const LIGHTS: ItemKind<SceneLight> = {
  schema: lightSchema,
  noun: 'light',
  most: MAX_LIGHTS,
  switchKey: 'visible',
  transform: {
    of: ({ position, rotation }) => ({ position, rotation }),
    patch: ({ position, rotation }) => ({ position, rotation }),
  },
  // A lamp goes on lighting things as brightly.
  scaledWithWorld: ({ kind, intensity }, factor) => (kind === 'sun' ? {} : { intensity: intensity * factor ** 2 }),
};
