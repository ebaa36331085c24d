import { z } from 'zod';
import { vec3 } from './values.ts';

/** The camera's up is the world's, +Y. The field of view is the vertical one. */
export const poseSchema = z
  .object({ position: vec3, target: vec3, fieldOfViewDegrees: z.number().min(1).max(170) })
  .refine(({ position, target }) => position.some((value, axis) => value !== target[axis]), 'looks at its own position')
  .readonly();
