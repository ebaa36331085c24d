import type { Size } from '../../geometry/pictures/raster-image.ts';

/** The top left corner of a centred crop. */
export function cropOriginPx(crop: Size, frame: Size): [x: number, y: number] {
  return [Math.floor((frame.width - crop.width) / 2), Math.floor((frame.height - crop.height) / 2)];
}

export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

export const fitsWithin = (inner: Size, outer: Size): boolean =>
  inner.width <= outer.width && inner.height <= outer.height;
