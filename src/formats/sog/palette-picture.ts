import type { Bytes } from '../bytes/read.ts';
import { fitCodebook } from './codebook.ts';
import { encodeWebp, withCrc32 } from './encode-webp.ts';
import { PALETTE_ENTRIES_PER_ROW } from './meta.ts';

export interface WeightedPalette {
  readonly rows: Float32Array;
  /** For each row, the weight of the splats that use it. */
  readonly uses: Float64Array;
}

/** A palette's values as bytes of one codebook, a texel for each coefficient. */
export async function encodePalette({
  rows,
  uses,
}: WeightedPalette): Promise<{ codebook: number[]; bytes: Bytes; crc32: number }> {
  const width = rows.length / uses.length;
  const { entries, bytes } = fitCodebook(rows, (i) => uses[Math.floor(i / width)]);
  const columns = (PALETTE_ENTRIES_PER_ROW * width) / 3;
  const rgba = new Uint8Array(4 * columns * Math.ceil(uses.length / PALETTE_ENTRIES_PER_ROW));
  for (let from = 0, to = 0; from < bytes.length; rgba[to++] = 255)
    for (let channel = 0; channel < 3; channel++) rgba[to++] = bytes[from++];
  return { codebook: entries, ...(await withCrc32(await encodeWebp(rgba, columns))) };
}
