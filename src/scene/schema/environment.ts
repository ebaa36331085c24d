import { z } from 'zod';
import { id, magnitude, name } from './values.ts';

/** A panorama that lights the scene in place of the built-in studio. */
export const environmentSchema = z
  .object({
    asset: id,
    name,
    /** Turns it about +Y. */
    rotationDegrees: z.number().min(-360).max(360),
    intensity: magnitude,
    /** Whether it is also seen behind the scene. */
    backdrop: z.boolean(),
  })
  .readonly();

export type Environment = z.infer<typeof environmentSchema>;
