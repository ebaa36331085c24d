import type { Size } from '../../geometry/pictures/raster-image.ts';
import { decibels, roundingPower, type SpectrumColorMap } from '../../geometry/pictures/spectrum-settings.ts';

export const COLOR_STOPS = 9;

/** Evenly spaced stops. In the first two, Oklab lightness rises in equal steps, so equal steps in decibels look equal. */
export const COLOR_MAPS: Readonly<Record<SpectrumColorMap, readonly string[]>> = {
  ember: ['#04050d', '#171442', '#421c73', '#7d2684', '#bd3571', '#e95e51', '#f89845', '#f7d06e', '#fdfadc'],
  ocean: ['#04050d', '#0e193d', '#143469', '#035984', '#018090', '#28a794', '#5ecd8b', '#b4e97b', '#fafdce'],
  grey: ['#000000', '#202020', '#404040', '#606060', '#808080', '#9f9f9f', '#bfbfbf', '#dfdfdf', '#ffffff'],
  /** Dark at zero, and equally light for equal values of either sign. */
  diverging: ['#c3e2ff', '#5aa6f2', '#246cad', '#153758', '#090909', '#512910', '#a04f18', '#e4864e', '#fdd4be'],
  /** One lightness all the way round, and the same colour at both ends. */
  cyclic: ['#14bbc2', '#5eaceb', '#a497ea', '#d387c2', '#e68485', '#d8944d', '#a9ab4a', '#60bb83', '#14bbc2'],
};

/** Red, green and blue, from 0 to 255. */
export const channelsOf = (stop: string): number[] => [1, 3, 5].map((at) => parseInt(stop.slice(at, at + 2), 16));

/** The levels of the first and last colour. */
export interface RangeDb {
  readonly low: number;
  readonly high: number;
}

/** Starts near the noise of rounding to 8 bits, which is weaker in each bin the more pixels there are. */
export function pictureRangeDb({ width, height }: Size): RangeDb {
  const low = 10 * Math.round(decibels(roundingPower(width * height)) / 10);
  return { low, high: low + 80 };
}
