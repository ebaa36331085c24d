import { z } from 'zod';
import { SPLAT_FILTERS, SPLAT_VIEWS } from '../../geometry/splats/splat-display.ts';
import { traceSchema } from './trace.ts';

export const viewSchema = z
  .object({
    splatScale: z.number().min(0).max(10),
    maxShDegree: z.literal([0, 1, 2, 3]),
    splatView: z.enum(SPLAT_VIEWS).optional(),
    splatFilter: z.enum(SPLAT_FILTERS).optional(),
    /** In stops. */
    exposure: z.number().min(-16).max(16),
    /** Whether the viewport shows the path tracer's picture. */
    traced: z.boolean().optional(),
    trace: traceSchema.optional(),
  })
  .readonly();
