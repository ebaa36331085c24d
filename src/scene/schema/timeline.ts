import { z } from 'zod';
import { MAX_TIMELINE_SECONDS } from '../../geometry/animation/rig.ts';

export const timelineSchema = z
  .object({
    /** Without it, objects stand in their rest pose. */
    seconds: z.number().min(0).max(MAX_TIMELINE_SECONDS).optional(),
    /** Whether it starts again at the end. It does by default. */
    loop: z.boolean().optional(),
  })
  .readonly();

/** Which of its asset's clips a node plays, by index. By default the first. */
export const clipSchema = z.union([z.number().int().min(0), z.literal('none')]);

export type Timeline = z.infer<typeof timelineSchema>;
export type ClipChoice = z.infer<typeof clipSchema>;
