import { z } from 'zod';
import { vec3 } from './values.ts';

/** The camera's up is the world's, +Y, until it is rolled. The field of view is the vertical one. */
export const poseSchema = z
  .object({
    position: vec3,
    /** The point that it looks at and orbits. */
    target: vec3,
    /** The vertical angle. */
    fieldOfViewDegrees: z.number().min(1).max(170),
    /** Draws with parallel rays. Things at the target stay as large as they are in perspective. */
    orthographic: z.boolean().optional(),
    /** Turns the camera about its line of sight, clockwise as seen from behind. */
    rollDegrees: z.number().min(-180).max(180).optional(),
  })
  .refine(({ position, target }) => position.some((value, axis) => value !== target[axis]), 'looks at its own position')
  .readonly();
