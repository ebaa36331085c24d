import { PNG } from 'pngjs';

/** An opaque 8-bit PNG with the colour bytes of `rgba` unchanged, and no gamma or colour profile. */
export function encodePng(rgba: Uint8Array, width: number, height: number): Uint8Array {
  const rgb = Buffer.alloc(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) rgb[3 * pixel + channel] = rgba[4 * pixel + channel];
  }
  const png = Object.assign(new PNG(), { width, height, data: rgb });
  return PNG.sync.write(png, { colorType: 2, inputColorType: 2, inputHasAlpha: false });
}
