import { largestSmoothUpTo } from '../fft/factors.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The largest size within a frame whose sides have only the factors 2, 3, 5 and 7. */
export function cropSize({ width, height }: Size): Size {
  return { width: largestSmoothUpTo(width), height: largestSmoothUpTo(height) };
}

/** The top left corner of a centred crop. */
export function cropOriginPx(crop: Size, frame: Size): [x: number, y: number] {
  return [Math.floor((frame.width - crop.width) / 2), Math.floor((frame.height - crop.height) / 2)];
}

export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

export const fitsWithin = (inner: Size, outer: Size): boolean =>
  inner.width <= outer.width && inner.height <= outer.height;
