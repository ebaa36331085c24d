import { z } from 'zod';
import type { PartEdits } from '../../geometry/models/arrange.ts';
import { materialOverrideSchema } from './material.ts';
import { LIMITS, transformFields } from './values.ts';

export const partId = z.int().min(0).max(LIMITS.partId);

export const partEditSchema = z
  .object({
    hidden: z.boolean(),
    deleted: z.boolean(),
    move: z.object(transformFields).readonly(),
    material: materialOverrideSchema,
  })
  .partial()
  .readonly();

const isPartId = (key: string): boolean => /^(0|[1-9]\d*)$/.test(key) && Number(key) <= LIMITS.partId;

export const partEditsSchema: z.ZodType<PartEdits> = z
  .record(z.string().refine(isPartId, 'must be the number of a part'), partEditSchema)
  .refine((edits) => Object.keys(edits).length <= LIMITS.editedParts, `has over ${LIMITS.editedParts} edited parts`)
  .readonly();
