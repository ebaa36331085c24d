import type { Size } from '../../geometry/pictures/raster-image.ts';

/** The spectrum of a real picture. */
export interface HalfPlane extends Size {
  /** The complex bins of the rows from 0 to half the height. The others mirror them. */
  readonly bins: Float32Array;
}

export const rowsKept = (height: number): number => Math.floor(height / 2) + 1;

const wrap = (bin: number, count: number): number => ((bin % count) + count) % count;

/** Whether a row is kept as its mirror image, whose bins are the conjugates. */
export const isMirrored = ({ height }: Size, y: number): boolean => wrap(y, height) >= rowsKept(height);

/** Where a bin, or its mirror image, is kept. The spectrum is periodic, so any whole x and y will do. */
export function indexOfBin(size: Size, x: number, y: number): number {
  const sign = isMirrored(size, y) ? -1 : 1;
  return wrap(sign * y, size.height) * size.width + wrap(sign * x, size.width);
}
