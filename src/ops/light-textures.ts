/** Makes pictures fit for the web. */
import type { Bytes } from '../formats/bytes/read.ts';
import { decodePicture } from '../formats/picture/decode.ts';
import type { EncodedImage } from '../geometry/looks/material.ts';
import { drawImage } from './vertex-colors.ts';

const QUALITY = 0.9;

export interface TextureChoices {
  /** Reduces larger pictures, and writes the opaque ones as JPEG. It needs a browser. */
  readonly maxTextureSide?: number;
  /** Writes WebP in place of PNG and JPEG. */
  readonly webp?: boolean;
}

interface PictureUse {
  /** Every material that it colours uses its alpha. */
  readonly showsAlpha: boolean;
  /** What it takes in the file as it is. */
  readonly storedBytes: number;
}

function isOpaque(drawn: OffscreenCanvasRenderingContext2D): boolean {
  const { data } = drawn.getImageData(0, 0, drawn.canvas.width, drawn.canvas.height);
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return false;
  return true;
}

async function redrawn(
  image: EncodedImage,
  maxSide: number,
  { showsAlpha, isExact }: { showsAlpha: boolean; isExact: boolean },
): Promise<{ image: EncodedImage; isReduced: boolean } | undefined> {
  const drawn = await drawImage(image);
  if (!drawn) return undefined;
  const opaque = isOpaque(drawn);
  const { width, height } = drawn.canvas;
  const factor = Math.min(1, maxSide / Math.max(width, height));
  // A canvas forgets the colour under an alpha of zero, and a material that ignores alpha shows that colour.
  if ((!opaque && !showsAlpha) || (isExact && factor === 1)) return undefined;
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * factor)));
  const smaller = new OffscreenCanvas(across, down).getContext('2d', { willReadFrequently: true })!;
  smaller.imageSmoothingQuality = 'high';
  smaller.drawImage(drawn.canvas, 0, 0, across, down);
  const type = opaque && !isExact ? 'image/jpeg' : 'image/png';
  const blob = await smaller.canvas.convertToBlob({ type, quality: QUALITY });
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return { image: { name: image.name, mimeType: blob.type, bytes }, isReduced: factor < 1 };
}

async function asWebp(image: EncodedImage): Promise<EncodedImage | undefined> {
  const raster = image.mimeType === 'image/webp' ? undefined : await decodePicture(image);
  const { encodeLossyWebp } = await import('../formats/sog/encode-webp.ts');
  const bytes = raster && (await encodeLossyWebp(raster.pixels as Bytes, raster.width, 100 * QUALITY));
  return bytes && { name: image.name, mimeType: 'image/webp', bytes };
}

/** Undefined for a picture that is best left as it is. */
export async function lightened(
  image: EncodedImage,
  { maxTextureSide, webp = false }: TextureChoices,
  { showsAlpha, storedBytes }: PictureUse,
): Promise<EncodedImage | undefined> {
  const drawn = maxTextureSide ? await redrawn(image, maxTextureSide, { showsAlpha, isExact: webp }) : undefined;
  const lighter = (webp ? await asWebp(drawn?.image ?? image) : undefined) ?? drawn?.image;
  return lighter && (drawn?.isReduced || lighter.bytes.length < storedBytes) ? lighter : undefined;
}
