import { z } from 'zod';
import { partId } from './part-edits.ts';
import { direction, id, LIMITS, name, vec3 } from './values.ts';

/**
 * A point in a node's own coordinates, so that it follows the node; without a node, in the world's. With a part, it is
 * the point before that part is exploded or moved.
 */
const anchorSchema = z.object({ node: id.optional(), part: partId.optional(), point: vec3 }).readonly();

export const noteSchema = z.object({ id, at: anchorSchema, text: z.string().max(LIMITS.textLength) }).readonly();

/** Two points give a distance, and three the angle at the second. */
export const measurementSchema = z.object({ id, points: z.array(anchorSchema).min(2).max(3).readonly() }).readonly();

/** It removes what lies on the side that its normal points to. */
export const sectionSchema = z
  .object({
    id,
    name,
    enabled: z.boolean(),
    point: vec3,
    normal: direction,
    capped: z.boolean(),
    sparesSplats: z.boolean().optional(),
  })
  .readonly();

export type Anchor = z.infer<typeof anchorSchema>;
export type Note = z.infer<typeof noteSchema>;
export type Measurement = z.infer<typeof measurementSchema>;
export type Section = z.infer<typeof sectionSchema>;
