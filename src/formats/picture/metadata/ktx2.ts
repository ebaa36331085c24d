import type { Bytes } from '../../bytes/read.ts';

/** The keys that say how to read the texels, and the name of the program. Others hold its command line, or anything at all. */
const NEEDED = /^KTX(orientation|swizzle|cubemapIncomplete|animData|astcDecodeMode|writer)$/;

export async function ktx2WithoutMetadata(bytes: Bytes): Promise<Bytes[]> {
  const { read, write } = await import('ktx-parse');
  let container: ReturnType<typeof read>;
  try {
    container = read(bytes);
  } catch {
    // A damaged texture is not drawn, so only its signature need stay.
    return [bytes.slice(0, 12)];
  }
  const needed = Object.entries(container.keyValue).filter(([key]) => NEEDED.test(key));
  if (needed.length === Object.keys(container.keyValue).length) return [bytes];
  return [write({ ...container, keyValue: Object.fromEntries(needed) }, { keepWriter: true }) as Bytes];
}
