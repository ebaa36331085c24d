import { clamp } from '../maths/clamp.ts';
import type { ShDegree } from '../splats/splats.ts';

export interface FitSettings {
  /** Each fits the splats to one photo. */
  readonly steps: number;
  /** Every such photo by name, from the first, is only tested. With 0, none is. */
  readonly holdout: number;
  /** The most splats there may be. By default it follows the photos' size. */
  readonly budget?: number;
  readonly shDegree: ShDegree;
  /** Photos with a longer side, in pixels, are reduced to it. */
  readonly maxSide: number;
}

export const DEFAULT_FIT_SETTINGS: FitSettings = { steps: 7000, holdout: 0, shDegree: 3, maxSide: 1600 };

export const FIT_RANGES: Readonly<Record<keyof FitSettings, readonly [min: number, max: number]>> = {
  steps: [0, 1_000_000],
  holdout: [0, 1000],
  budget: [100, 50_000_000],
  shDegree: [0, 3],
  maxSide: [16, 16_384],
};

/** The defaults with what was given. Throws a RangeError for a value out of range. */
export function fitSettings(given: Partial<FitSettings>): FitSettings {
  const entries = Object.entries(FIT_RANGES).flatMap(([key, [min, max]]) => {
    const value = given[key as keyof FitSettings];
    if (value === undefined) return [];
    if (Number.isInteger(value) && value >= min && value <= max) return [[key, value]];
    throw new RangeError(`${key} must be a whole number from ${min} to ${max}.`);
  });
  return { ...DEFAULT_FIT_SETTINGS, ...Object.fromEntries(entries) };
}

export const MAX_SHRINK_STEPS = 100_000;

/** How long a shrink refits this many kept splats, unless told. */
export const shrinkSteps = (count: number): number => Math.round(clamp(8 * Math.sqrt(count), 100, 8000));

/** Every `holdout`th photo, from the first, is only tested. With 0, none is. */
export const isHeldOut = (index: number, holdout: number): boolean => holdout > 0 && index % holdout === 0;
