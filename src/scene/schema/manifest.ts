import { z } from 'zod';
import { LIMITS, mostFilesOf, vec3 } from './values.ts';

const path = z.string().min(1).max(LIMITS.pathLength);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 in lower-case hexadecimal');

const MAX_STAGES = 8;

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
      .object({
        tolerance: z.number().positive().max(LIMITS.magnitude).optional(),
        /** The entry is a `lod-meta.json`, whose other files are fetched as the view needs them. */
        streamed: z.literal(true).optional(),
      })
      .readonly()
      .optional(),
    /** Of the files, in bytes, so that progress can be told before they arrive. */
    sizes: z.record(path, z.number().int().min(0)).optional(),
    /** Lighter models with the entry's parts, the lightest first, to show until the entry has arrived. */
    stages: z
      .array(z.object({ entry: path, files: z.array(path).min(1).readonly() }).readonly())
      .max(MAX_STAGES)
      .readonly()
      .optional(),
    /** Of a model, roughly, in its own coordinates: where a placeholder stands while its files are missing. */
    bounds: z.object({ min: vec3, max: vec3 }).readonly().optional(),
  })
  .refine(({ entry, files }) => Object.hasOwn(files, entry), 'its entry is not among its files')
  .refine(
    ({ files, stages = [] }) =>
      stages.every(
        (stage) => stage.files.includes(stage.entry) && stage.files.every((each) => Object.hasOwn(files, each)),
      ),
    'a stage names a file that it does not have',
  )
  .refine(
    (manifest) => Object.keys(manifest.files).length <= mostFilesOf(manifest),
    `has over ${LIMITS.filesPerAsset} files, or ${LIMITS.filesPerStreamedAsset} if it is streamed`,
  )
  .readonly();
