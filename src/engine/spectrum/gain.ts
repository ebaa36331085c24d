import { MAX_NOTCHES, type SpectrumFilter } from '../../geometry/pictures/spectrum-settings.ts';
import type { Bindings } from '../gpu/bind-groups.ts';

/** For shaders that import `spectrum/gain.wesl`. */
export const GAIN_CONSTANTS = { MAX_NOTCHES: `${MAX_NOTCHES}u` };

export function gainBindings({ lowPass = 0, highPass = 0, notches = [] }: SpectrumFilter): Bindings {
  const discs = notches.map(({ fx, fy, radius }) => [fx, fy, radius, 0]);
  return { spectrumFilter: { lowPass, highPass, notchCount: discs.length, notches: discs } };
}
