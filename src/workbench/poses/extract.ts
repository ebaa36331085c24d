import { withoutExif } from '../../engine/fit/photos.ts';
import { searchedSize, type DescribedFeatures, type Sift } from '../../engine/poses/sift.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { MaskedPhoto } from '../../ops/poses/sources.ts';
import { outsideMask } from './mask-features.ts';
import type { SearchMemory } from './results.ts';

/** The browser decodes these on other threads while the GPU works. Each may take 200 MB for a moment. */
const DECODED_AHEAD = 4;

interface Decoded {
  readonly bitmap: ImageBitmap;
  readonly stored: Size;
}

async function decode({ blob }: SourceFile): Promise<Decoded> {
  const whole = await createImageBitmap(await withoutExif(blob), { colorSpaceConversion: 'none' });
  const stored = { width: whole.width, height: whole.height };
  const { width, height } = searchedSize(stored);
  if (width >= stored.width && height >= stored.height) return { bitmap: whole, stored };
  const resizing = { resizeWidth: width, resizeHeight: height, resizeQuality: 'high' } as const;
  return { bitmap: await createImageBitmap(whole, resizing).finally(() => whole.close()), stored };
}

/** The features of each photo, or undefined for one that the browser cannot decode. */
export async function extractAll(
  sift: Sift,
  photos: readonly MaskedPhoto[],
  limit: number,
  { signal, onProgress, memory }: WorkControl & { readonly memory?: SearchMemory },
): Promise<(DescribedFeatures | undefined)[]> {
  const start = (photo: SourceFile): Promise<Decoded | undefined> => decode(photo).catch(() => undefined);
  const results: Promise<DescribedFeatures | undefined>[] = [];
  for (const index of photos.keys()) {
    const recalled = (await memory?.recall(`features/${index}`)) as { described?: DescribedFeatures } | undefined;
    if (!recalled) break;
    results.push(Promise.resolve(recalled.described));
  }
  const finish = async (index: number, found?: DescribedFeatures): Promise<DescribedFeatures | undefined> => {
    const { mask } = photos[index];
    const described = found && mask ? await outsideMask(found, mask) : found;
    memory?.keep(`features/${index}`, { described });
    return described;
  };
  const decoding = photos.slice(results.length, results.length + DECODED_AHEAD).map(start);
  try {
    for (let index = results.length; index < photos.length; index++) {
      signal?.throwIfAborted();
      if (index + DECODED_AHEAD < photos.length) decoding.push(start(photos[index + DECODED_AHEAD]));
      const decoded = await decoding.shift();
      const work = decoded && sift.extract(decoded.bitmap, decoded.stored, limit).finally(() => decoded.bitmap.close());
      results.push(Promise.resolve((await work)?.described).then((found) => finish(index, found)));
      // A failure is thrown below, with the others.
      results[index].catch(() => undefined);
      onProgress?.((index + 1) / photos.length);
    }
    return await Promise.all(results);
  } finally {
    for (const left of decoding) void left.then((decoded) => decoded?.bitmap.close());
  }
}
