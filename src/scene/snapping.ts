import { z } from 'zod';
import { LIMITS } from './schema/values.ts';

const step = z.number().positive().max(LIMITS.magnitude);

/** Without a `length`, it follows the zoom. */
export const snappingSchema = z
  .object({ on: z.boolean(), length: step.optional(), degrees: step, percent: step })
  .readonly();

/** The steps that the gizmo goes by. */
export type Snapping = z.infer<typeof snappingSchema>;

/** A cell of the grid that is in view from this far away. */
export const lengthStepAt = (distance: number): number => 10 ** Math.floor(Math.log10(distance) - 1);

/** The nearest multiple of `size`, without the dust of binary fractions. */
export const snapped = (value: number, size: number | undefined): number =>
  size ? Number((Math.round(value / size) * size).toPrecision(15)) : value;
