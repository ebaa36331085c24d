import { z } from 'zod';
import { partId } from './part-edits.ts';
import { id, vec3 } from './values.ts';

/**
 * A point in a node's own coordinates, so that it follows the node; without a node, in the world's. With a part, it is
 * the point before that part is exploded or moved.
 */
export const anchorSchema = z
  .object({
    /** The object that the point follows. */
    node: id.optional(),
    /** The part of that object that it follows. */
    part: partId.optional(),
    /** A document has it in its node's coordinates, before the part is exploded or moved. Calls take it in world space. */
    point: vec3,
  })
  .readonly();

export type Anchor = z.infer<typeof anchorSchema>;
