import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import { viewOf, type Bytes } from '../bytes/read.ts';
import { withKtx2File } from './basis.ts';

const HEADER_BYTES = 80;
const LEVEL_ROW_BYTES = 24;
/** The transcoder's name for plain bytes. */
const RGBA32 = 13;
/** Vulkan's names: none, which means Basis Universal; and bytes of red, green, blue and alpha, linear or sRGB. */
const [BASIS, PLAIN_FORMATS] = [0, [37, 43]];
/** 8,192 squared. */
const MOST_PIXELS = 2 ** 26;

/** The finest level of a KTX2's first picture. Nothing for one that is damaged, too large, or in a GPU's own format. */
export async function decodeKtx2(bytes: Bytes): Promise<RasterImage | undefined> {
  if (bytes.length < HEADER_BYTES + LEVEL_ROW_BYTES) return undefined;
  const view = viewOf(bytes);
  const [format, width, height, layers, scheme] = [12, 20, 24, 32, 44].map((at) => view.getUint32(at, true));
  const [start, length, inflated] = [0, 8, 16].map((at) => Number(view.getBigUint64(HEADER_BYTES + at, true)));
  const size = 4 * width * height;
  if (size === 0 || size > 4 * MOST_PIXELS || layers > 1 || inflated > size + 16 * (width + height + 4))
    return undefined;
  if (PLAIN_FORMATS.includes(format) && scheme === 0 && length === size && start + size <= bytes.length)
    return { width, height, pixels: bytes.subarray(start, start + size) };
  if (format !== BASIS) return undefined;
  return withKtx2File(bytes, (file) => {
    if (!file.isValid() || !file.startTranscoding() || file.getImageTranscodedSizeInBytes(0, 0, 0, RGBA32) !== size)
      return undefined;
    const pixels = new Uint8Array(size);
    return file.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1) ? { width, height, pixels } : undefined;
  });
}
