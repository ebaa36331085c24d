import { z } from 'zod';
import { vec3 } from './values.ts';

/** The camera's up is the world's, +Y, until it is rolled. The field of view is the vertical one. */
export const poseSchema = z
  .object({
    position: vec3,
    target: vec3,
    fieldOfViewDegrees: z.number().min(1).max(170),
    /** Parallel rays, over what the field of view spans at the target. */
    orthographic: z.boolean().optional(),
    /** Turns the camera about its line of sight, clockwise as seen from behind. */
    rollDegrees: z.number().min(-180).max(180).optional(),
  })
  .refine(({ position, target }) => position.some((value, axis) => value !== target[axis]), 'looks at its own position')
  .readonly();
