import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Photo } from '../../geometry/captures/capture.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { PhotoLimits } from './photos.ts';

export const NO_LIMITS: PhotoLimits = { maxSide: 4096, maxPixels: Infinity };

export async function photoOf(
  { worldFromView, fx }: Camera,
  { width, height, pixels }: RasterImage,
  type = 'image/png',
): Promise<Photo> {
  const canvas = new OffscreenCanvas(width, height);
  canvas
    .getContext('2d', { willReadFrequently: true })!
    .putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
  return {
    name: 'photo',
    blob: await canvas.convertToBlob({ type }),
    worldFromView,
    lens: { focal: { unit: 'px', x: fx } },
  };
}
