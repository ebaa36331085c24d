import { z } from 'zod';
import { MAX_BOUNCES, MAX_SAMPLES, TONE_MAPS, type TraceSettings } from '../../geometry/rays/trace-settings.ts';
import { magnitude, share } from './values.ts';

/** Those left out have their defaults. */
export const traceSchema: z.ZodType<Partial<TraceSettings>> = z
  .object({
    samples: z.int().min(1).max(MAX_SAMPLES),
    bounces: z.int().min(0).max(MAX_BOUNCES),
    aperture: share,
    focusDistance: magnitude,
    shutterSeconds: share,
    ground: z.boolean(),
    denoise: z.boolean(),
    toneMap: z.enum(TONE_MAPS),
  })
  .partial()
  .readonly();
