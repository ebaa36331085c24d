import { FIT_RANGES, QUALITIES, type FitSettings, type NumericSetting } from '../../geometry/captures/fit-settings.ts';
import type { Arguments } from '../arguments.ts';

export const FIT_OPTIONS = {
  quality: { value: QUALITIES.join('|'), help: 'Sets the steps, the budget and the size (default standard)' },
  surface: { help: 'Make the splats lie flat in a surface, for a mesh' },
  steps: { value: 'N', help: 'Each fits to one photo (default: by the quality and the number of photos)' },
  holdout: { value: 'K', help: 'Only test every Kth photo by name, from the first (default: none)' },
  budget: { value: 'N', help: 'The most splats (default: by the quality and the photos)' },
  'sh-degree': { value: 'N', help: 'Of the spherical harmonics, 0 to 3 (default 3)' },
  'max-side': { value: 'PIXELS', help: 'Reduce larger photos to this (default 1600, and 3200 at best)' },
};

const FLAGS = {
  steps: 'steps',
  holdout: 'holdout',
  budget: 'budget',
  shDegree: 'sh-degree',
  maxSide: 'max-side',
} as const;

export function readFitSettings(args: Arguments<keyof typeof FIT_OPTIONS>): Partial<FitSettings> {
  const numbers = Object.entries(FLAGS).map(([key, flag]) => {
    const [min, max] = FIT_RANGES[key as NumericSetting];
    return [key, args.integer(flag, { min, max })] as const;
  });
  return {
    ...Object.fromEntries(numbers),
    quality: args.choice('quality', QUALITIES) ?? 'standard',
    surface: args.has('surface'),
  };
}

/** What a step's messages call its capture. */
export const TITLE_OPTION = { value: 'NAME', help: "The capture's name" };
