import { z } from 'zod';
import { LIMITS, mostFilesOf, vec3 } from './values.ts';

const path = z.string().min(1).max(LIMITS.pathLength);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 in lower-case hexadecimal');

const MAX_STAGES = 8;

export const manifestSchema = z
  .object({
    /** The file to open. The others in `files` are its side files. */
    entry: path,
    /** The SHA-256 of each file's bytes, by its path. */
    files: z.record(path, sha256),
    /** The http or https address that the entry came from. The other files lie relative to it. */
    url: z
      .url({ protocol: /^https?$/ })
      .max(LIMITS.urlLength)
      .optional(),
    /** What the reader is told. */
    options: z
      .object({
        /** How far the triangles of a STEP or IGES file may lie from its surfaces, in millimetres. */
        tolerance: z.number().positive().max(LIMITS.magnitude).optional(),
        /** The entry is a `lod-meta.json` that is drawn by view. With a `url`, `files` need only list the entry. */
        streamed: z.literal(true).optional(),
      })
      .readonly()
      .optional(),
    /** The length of each file in bytes, by its path, so that progress can be told before it arrives. */
    sizes: z.record(path, z.number().int().min(0)).optional(),
    /** Lighter models with the entry's parts, the lightest first, to show until the entry has arrived. */
    stages: z
      .array(z.object({ entry: path, files: z.array(path).min(1).readonly() }).readonly())
      .max(MAX_STAGES)
      .readonly()
      .optional(),
    /** The model's rough box in its own coordinates, where a placeholder stands while its files are missing. */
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
