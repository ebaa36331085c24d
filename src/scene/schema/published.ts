import { z } from 'zod';
import { id, LIMITS } from './values.ts';

/** Names an asset of one file. */
const file = z.object({ asset: id }).readonly();

/** What publishing makes of a scene for its visitors. An author's own document has none of it. */
export const publishedSchema = z
  .object({
    /** A JPEG of the start view. */
    poster: file.optional(),
    /** A JPEG for each stop of the tour, which is a saved view or a note. */
    stills: z
      .array(z.object({ stop: id, asset: id }).readonly())
      .max(LIMITS.nodes)
      .readonly()
      .optional(),
    /** The surface that a visitor walks on, in the world's coordinates. */
    collision: file.optional(),
  })
  .readonly();

export type Published = z.infer<typeof publishedSchema>;
