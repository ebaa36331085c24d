/** The JSON of a SOG: `meta.json` beside the textures. */
import { z } from 'zod';
import { checkShape, readJson } from '../bytes/json.ts';
import { refuse } from '../format-error.ts';

export const PALETTE_ENTRIES_PER_ROW = 64;
/** `SplatBlock.shLabels` has 16 bits. A larger palette is copied out splat by splat. */
export const LARGEST_SHARED_PALETTE = 65536;

const whole = z.number().int().nonnegative();
const numbers = (length: number): z.ZodType<number[]> => z.array(z.number()).min(length);
const files = (length: number): z.ZodType<string[]> => z.array(z.string()).min(length);
/** JSON writes the logarithm of a zero scale as null. */
const codebook = z.array(z.number().nullable()).min(1).max(256);
const means = z.object({ mins: numbers(3), maxs: numbers(3), files: files(2) });

/** Bytes are spread evenly between two bounds. */
const version1 = z.object({
  version: z.literal(1).default(1),
  means: means.extend({ shape: z.array(whole).min(1) }),
  scales: z.object({ mins: numbers(3), maxs: numbers(3), files: files(1) }),
  quats: z.object({ files: files(1) }),
  sh0: z.object({ mins: numbers(4), maxs: numbers(4), files: files(1) }),
  shN: z.object({ mins: z.number(), maxs: z.number(), files: files(2) }).nullish(),
});

/** Bytes index a codebook. Version 3 changes how rotations and opacity are stored, and widens the labels. */
const version2 = z.object({
  version: z.literal([2, 3]),
  count: whole,
  model: z.string().optional().catch(undefined),
  means,
  scales: z.object({ codebook, files: files(1) }),
  quats: z.object({ files: files(1) }),
  sh0: z.object({ codebook, files: files(1) }),
  shN: z
    .object({ codebook, count: whole.optional(), bands: whole.optional().catch(undefined), files: files(2) })
    .nullish(),
});

export type SogMeta = z.infer<typeof version1> | z.infer<typeof version2>;

export async function readSogMeta(blob: Blob): Promise<SogMeta> {
  const json = await readJson(blob);
  const what = 'a valid SOG description';
  const { version = 1 } = checkShape(json, z.object({ version: z.number().optional() }), what);
  if (version > 3) refuse(`it is SOG version ${version}; Tessera reads versions 1 to 3`);
  return version === 1 ? checkShape(json, version1, what) : checkShape(json, version2, what);
}

export const sogSplatCount = (meta: SogMeta): number => (meta.version === 1 ? meta.means.shape[0] : meta.count);

export function sogTextureNames(meta: SogMeta): string[] {
  return [meta.means, meta.scales, meta.quats, meta.sh0, meta.shN].flatMap((part) => part?.files ?? []);
}
