import { z } from 'zod';
import type { ItemKind } from '../../scene/item-kind.ts';
import { anchorSchema } from '../../scene/schema/anchor.ts';
import { id, LIMITS } from '../../scene/schema/values.ts';

/** Two points give a distance, and three the angle at the second. */
const measurementSchema = z.object({ id, points: z.array(anchorSchema).min(2).max(3).readonly() }).readonly();

export type Measurement = z.infer<typeof measurementSchema>;

export const MEASUREMENTS: ItemKind<Measurement> = {
  schema: measurementSchema,
  noun: 'measurement',
  most: LIMITS.itemsOfAKind,
  nameOf: ({ points }) => (points.length === 2 ? 'Distance' : 'Angle'),
  anchors: { of: ({ points }) => points, patch: (points) => ({ points }) },
};
