import { z } from 'zod';
import { traceSchema } from './trace.ts';

export const viewSchema = z
  .object({
    splatScale: z.number().min(0).max(10),
    maxShDegree: z.literal([0, 1, 2, 3]),
    /** In stops. */
    exposure: z.number().min(-16).max(16),
    trace: traceSchema.optional(),
  })
  .readonly();
