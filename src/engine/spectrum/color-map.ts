/**
 * In sRGB from 0 to 255, evenly spaced. Oklab lightness rises in equal steps from 0.12 to 0.98 as the hue turns from
 * indigo to yellow, so that equal steps in decibels look equal, in grey and to colour-blind eyes too.
 */
export const SPECTRUM_COLORS: readonly (readonly [number, number, number])[] = [
  [4, 5, 13],
  [23, 20, 66],
  [66, 28, 115],
  [125, 38, 132],
  [189, 53, 113],
  [233, 94, 81],
  [248, 152, 69],
  [247, 208, 110],
  [253, 250, 220],
];

/** The levels of the first and last colour. Rounding to 8 bits leaves noise near the lower one in a megapixel frame. */
export const SPECTRUM_RANGE_DB = { low: -120, high: -40 } as const;
