import { z } from 'zod';
import type { ItemKind } from '../../scene/item-kind.ts';
import { anchorSchema } from '../../scene/schema/anchor.ts';
import { poseSchema } from '../../scene/schema/pose.ts';
import { id, LIMITS, name } from '../../scene/schema/values.ts';

const noteSchema = z
  .object({
    id,
    at: anchorSchema,
    text: z.string().max(LIMITS.textLength),
    title: name.optional(),
    /** From where the tour shows it, in world space. */
    camera: poseSchema.optional(),
  })
  .readonly();

export type Note = z.infer<typeof noteSchema>;

const TITLE_LENGTH = 60;

export const NOTES: ItemKind<Note> = {
  schema: noteSchema,
  noun: 'note',
  most: LIMITS.itemsOfAKind,
  nameOf: ({ title, text }) => title || text.trim().split('\n')[0].slice(0, TITLE_LENGTH) || 'Note',
  anchors: { of: ({ at }) => [at], patch: ([at]) => ({ at }) },
};
