/** A picture's texels exactly as stored, in a worker or in Node. A canvas would lose the colour under low alpha. */
import type { EncodedImage } from '../../geometry/looks/material.ts';
import type { RasterImage, Size } from '../../geometry/pictures/raster-image.ts';
import { viewOf, type Bytes } from '../bytes/read.ts';
import { webpSize } from '../sog/webp-size.ts';
import { decodeWebp } from '../sog/webp.ts';
import { loadOnce, loadWasm } from '../wasm.ts';

/** A decoder holds a few copies of the picture, and WebAssembly gives it 2 GiB. */
const MAX_PIXELS = 8192 * 16_384;

const loadPngDecoder = loadOnce(async () => {
  const { decode, init } = await import('@jsquash/png/decode.js');
  await init(
    await loadWasm(
      '@jsquash/png/codec/pkg/squoosh_png_bg.wasm',
      () => import('@jsquash/png/codec/pkg/squoosh_png_bg.wasm?url'),
    ),
  );
  return decode;
});

const loadJpegDecoder = loadOnce(async () => {
  const { default: decode, init } = await import('@jsquash/jpeg/decode.js');
  const wasmBinary = await loadWasm(
    '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm',
    () => import('@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url'),
  );
  // On a damaged file, libjpeg would print to the terminal and set the exit code of the whole process.
  const quit = (_: number, error: Error): never => {
    throw error;
  };
  await init({ wasmBinary, quit, printErr: () => undefined } as Parameters<typeof init>[0]);
  return decode;
});

const pngSize = (bytes: Bytes): Size => ({ width: viewOf(bytes).getUint32(16), height: viewOf(bytes).getUint32(20) });

/** Steps over the segments that come before the one that starts the frame. */
function jpegSize(bytes: Bytes): Size {
  const view = viewOf(bytes);
  const startsFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
  let at = 2;
  while (!startsFrame(view.getUint8(at + 1))) at += bytes[at + 1] === 0xff ? 1 : 2 + view.getUint16(at + 2);
  return { width: view.getUint16(at + 7), height: view.getUint16(at + 5) };
}

const fits = (size: Size | undefined): size is Size => !!size && size.width * size.height <= MAX_PIXELS;

const rasterOf = ({ width, height, data }: ImageData): RasterImage => ({
  width,
  height,
  pixels: new Uint8Array(data.buffer, data.byteOffset, data.length),
});

async function decode({ mimeType, bytes }: EncodedImage): Promise<RasterImage | undefined> {
  const { buffer } = bytes.slice();
  if (mimeType === 'image/png')
    return fits(pngSize(bytes)) ? rasterOf(await (await loadPngDecoder())(buffer)) : undefined;
  if (mimeType === 'image/jpeg') {
    // Browsers turn a JPEG as its Exif data says.
    const options = { preserveOrientation: true };
    return fits(jpegSize(bytes)) ? rasterOf(await (await loadJpegDecoder())(buffer, options)) : undefined;
  }
  if (mimeType === 'image/webp') {
    const size = webpSize(bytes);
    const pixels = fits(size) && (await decodeWebp(new Uint8Array(buffer)));
    return pixels ? { ...size, pixels } : undefined;
  }
  const bitmap = await createImageBitmap(new Blob([buffer], { type: mimeType }), { colorSpaceConversion: 'none' });
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return rasterOf(context.getImageData(0, 0, context.canvas.width, context.canvas.height));
}

/** Returns undefined for a picture that is damaged or too large. Kinds other than PNG, JPEG and WebP need a browser. */
export const decodePicture = (image: EncodedImage): Promise<RasterImage | undefined> =>
  decode(image).catch(() => undefined);
