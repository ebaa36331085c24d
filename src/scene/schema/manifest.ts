import { z } from 'zod';
import { LIMITS, vec3 } from './values.ts';

const path = z.string().min(1).max(LIMITS.pathLength);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 in lower-case hexadecimal');

export const manifestSchema = z
  .object({
    entry: path,
    files: z.record(path, sha256),
    /** Where the entry came from. The other files lie relative to it. */
    url: z
      .url({ protocol: /^https?$/ })
      .max(LIMITS.urlLength)
      .optional(),
    /** What the reader is told. A tolerance is in millimetres. */
    options: z
      .object({ tolerance: z.number().positive().max(LIMITS.magnitude).optional() })
      .readonly()
      .optional(),
    /** Of a model, roughly, in its own coordinates: where a placeholder stands while its files are missing. */
    bounds: z.object({ min: vec3, max: vec3 }).readonly().optional(),
  })
  .refine(({ entry, files }) => Object.hasOwn(files, entry), 'its entry is not among its files')
  .refine(({ files }) => Object.keys(files).length <= LIMITS.filesPerAsset, `has over ${LIMITS.filesPerAsset} files`)
  .readonly();
