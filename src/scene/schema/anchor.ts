import { z } from 'zod';
import { partId } from './part-edits.ts';
import { id, vec3 } from './values.ts';

/**
 * A point in a node's own coordinates, so that it follows the node; without a node, in the world's. With a part, it is
 * the point before that part is exploded or moved.
 */
export const anchorSchema = z.object({ node: id.optional(), part: partId.optional(), point: vec3 }).readonly();

export type Anchor = z.infer<typeof anchorSchema>;
