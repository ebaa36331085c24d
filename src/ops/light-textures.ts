/** Makes a model's pictures fit for the web. It needs a browser, which alone decodes them. */
import type { EncodedImage } from '../geometry/material.ts';
import type { Model } from '../geometry/model.ts';
import { drawImage } from './vertex-colors.ts';

const JPEG_QUALITY = 0.9;

function isOpaque(drawn: OffscreenCanvasRenderingContext2D): boolean {
  const { data } = drawn.getImageData(0, 0, drawn.canvas.width, drawn.canvas.height);
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return false;
  return true;
}

async function lightened(image: EncodedImage, maxSide: number, showsAlpha: boolean): Promise<EncodedImage> {
  const drawn = await drawImage(image);
  if (!drawn) return image;
  const opaque = isOpaque(drawn);
  // A canvas forgets the colour under an alpha of zero, and a material that ignores alpha shows that colour.
  if (!opaque && !showsAlpha) return image;
  const { width, height } = drawn.canvas;
  const factor = Math.min(1, maxSide / Math.max(width, height));
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * factor)));
  const smaller = new OffscreenCanvas(across, down).getContext('2d', { willReadFrequently: true })!;
  smaller.imageSmoothingQuality = 'high';
  smaller.drawImage(drawn.canvas, 0, 0, across, down);
  const blob = await smaller.canvas.convertToBlob({ type: opaque ? 'image/jpeg' : 'image/png', quality: JPEG_QUALITY });
  if (factor === 1 && blob.size >= image.bytes.length) return image;
  return { name: image.name, mimeType: blob.type, bytes: new Uint8Array(await blob.arrayBuffer()) };
}

/** With no picture over `maxSide` pixels, and the opaque ones as JPEG. */
export async function withLightTextures(model: Model, maxSide: number): Promise<Model> {
  const images: EncodedImage[] = [];
  // One at a time, since each may take hundreds of megabytes.
  for (const [index, image] of model.images.entries()) {
    const bases = model.materials.filter(({ baseColorTexture }) => baseColorTexture?.image === index);
    const showsAlpha = bases.length > 0 && bases.every(({ alphaMode }) => alphaMode !== 'opaque');
    images.push(await lightened(image, maxSide, showsAlpha));
  }
  return { ...model, images };
}
