import { clamp } from '../maths/clamp.ts';
import type { ShDegree } from '../splats/splats.ts';

export const QUALITIES = ['draft', 'standard', 'best'] as const;
export type Quality = (typeof QUALITIES)[number];

export interface FitSettings {
  /** It gives the defaults of `steps`, `budget` and `maxSide`. Without it, Standard. */
  readonly quality?: Quality;
  /** The number of steps. Each fits the splats to one photo. */
  readonly steps: number;
  /** With N, every Nth photo by name, from the first, is only tested. With 0, none is. */
  readonly holdout: number;
  /** The most splats there may be. By default it follows the quality, and the photos' size and number. */
  readonly budget?: number;
  readonly shDegree: ShDegree;
  /** Photos with a longer side, in pixels, are reduced to it. */
  readonly maxSide: number;
  /** Makes the splats lie flat in a surface, by depth and normal consistency, for a mesh. */
  readonly surface?: boolean;
}

interface QualityLevel {
  readonly label: string;
  /** For `USUAL_PHOTOS`. They and the budget grow by `effortFor`. */
  readonly steps: number;
  /** The most steps for each photo. More would learn a few photos by heart, with whatever passed by in one of them. */
  readonly passes: number;
  /** The budget, for each pixel of one photo. */
  readonly splatsPerPixel: number;
  readonly maxSide: number;
}

export const QUALITY_LEVELS: Readonly<Record<Quality, QualityLevel>> = {
  draft: { label: 'Draft', steps: 1500, passes: 40, splatsPerPixel: 0.3, maxSide: 1600 },
  standard: { label: 'Standard', steps: 9000, passes: 90, splatsPerPixel: 0.6, maxSide: 1600 },
  best: { label: 'Best', steps: 30_000, passes: 240, splatsPerPixel: 1.25, maxSide: 3200 },
};

const USUAL_PHOTOS = 100;
/** Fewer photos than this get no less effort. */
const FEW_PHOTOS = 25;

/** More photos show more of a place. */
export const effortFor = (photos: number): number => Math.sqrt(Math.max(FEW_PHOTOS, photos) / USUAL_PHOTOS);

export type NumericSetting = Exclude<keyof FitSettings, 'quality' | 'surface'>;

export const FIT_RANGES: Readonly<Record<NumericSetting, readonly [min: number, max: number]>> = {
  steps: [0, 1_000_000],
  holdout: [0, 1000],
  budget: [100, 50_000_000],
  shDegree: [0, 3],
  maxSide: [16, 16_384],
};

/** The defaults for so many photos, with what was given. Throws a RangeError for a value out of range. */
export function fitSettings(given: Partial<FitSettings>, photos = USUAL_PHOTOS): FitSettings {
  const { quality = 'standard', surface = false } = given;
  if (!QUALITIES.includes(quality)) throw new RangeError('quality must be draft, standard or best.');
  if (typeof surface !== 'boolean') throw new RangeError('surface must be true or false.');
  const entries = Object.entries(FIT_RANGES).flatMap(([key, [min, max]]) => {
    const value = given[key as NumericSetting];
    if (value === undefined) return [];
    if (Number.isInteger(value) && value >= min && value <= max) return [[key, value]];
    throw new RangeError(`${key} must be a whole number from ${min} to ${max}.`);
  });
  const level = QUALITY_LEVELS[quality];
  const steps =
    50 * Math.round(Math.min(level.steps * effortFor(photos), level.passes * Math.max(FEW_PHOTOS, photos)) / 50);
  const defaults = { quality, steps, holdout: 0, shDegree: 3, maxSide: level.maxSide };
  return { ...defaults, ...Object.fromEntries(entries), ...(surface && { surface }) };
}

export const MAX_SHRINK_STEPS = 100_000;

/** How long a shrink refits this many kept splats, unless told. */
export const shrinkSteps = (count: number): number => Math.round(clamp(8 * Math.sqrt(count), 100, 8000));

/** Every `holdout`th photo, from the first, is only tested. With 0, none is. */
export const isHeldOut = (index: number, holdout: number): boolean => holdout > 0 && index % holdout === 0;

/** How many steps a finished fit gets when it is trained further, unless told. */
export const furtherSteps = (done: number): number => 100 * Math.max(1, Math.round(done / 200));
