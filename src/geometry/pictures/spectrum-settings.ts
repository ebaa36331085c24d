import { z } from 'zod';

export const SPECTRUM_WINDOWS = ['hann', 'hamming', 'blackman', 'none'] as const;
export const SPECTRUM_VIEWS = ['modulus', 'phase', 'real', 'imaginary'] as const;
export const SPECTRUM_COLOR_MAPS = ['ember', 'ocean', 'grey', 'diverging', 'cyclic'] as const;

export type SpectrumWindow = (typeof SPECTRUM_WINDOWS)[number];
export type SpectrumView = (typeof SPECTRUM_VIEWS)[number];
export type SpectrumColorMap = (typeof SPECTRUM_COLOR_MAPS)[number];

export const DEFAULT_COLOR_MAPS: Readonly<Record<SpectrumView, SpectrumColorMap>> = {
  modulus: 'ember',
  phase: 'cyclic',
  real: 'diverging',
  imaginary: 'diverging',
};

export const MAX_NOTCHES = 256;

const cutoff = z.number().positive().max(1);
const frequency = z.number().min(-0.5).max(0.5);

/** All in cycles per pixel, with y down. Both passes together make a band pass. */
export const filterSchema = z
  .strictObject({
    /** Keeps what is below this frequency. */
    lowPass: cutoff.optional(),
    /** Keeps what is above this frequency, and the mean colour. */
    highPass: cutoff.optional(),
    /** Discs to remove, each with its mirror image through the centre. */
    notches: z
      .array(z.object({ fx: frequency, fy: frequency, radius: cutoff }))
      .max(MAX_NOTCHES)
      .optional(),
  })
  .refine(({ lowPass, highPass, notches }) => lowPass ?? highPass ?? notches?.length, 'it removes nothing')
  .refine(({ lowPass = 2, highPass = 0 }) => highPass < lowPass, 'highPass must be below lowPass');

export type SpectrumFilter = z.infer<typeof filterSchema>;

/** The mean power on rings around frequency zero. */
export interface RadialPower {
  /** The frequency of each ring, in cycles per pixel, from 0 to 0.5. */
  readonly frequencies: number[];
  /** The squared modulus. Flat white has 1 at frequency zero. */
  readonly power: number[];
}

export const decibels = (power: number): number => 10 * Math.log10(power);

/** The power that rounding to 8 bits leaves in each bin of so many pixels. */
export const roundingPower = (pixels: number): number => 1 / (12 * 255 ** 2 * pixels);
