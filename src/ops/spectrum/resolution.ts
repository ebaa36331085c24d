import type { Size } from '../../geometry/pictures/raster-image.ts';
import { roundingPower, type RadialPower } from '../../geometry/pictures/spectrum-settings.ts';
import { enlargedFrom, hasNullAt } from './enlargement.ts';
import type { HalfPlane } from './half-plane.ts';

/** The size that a picture's content needs. */
export interface TrueResolution extends Size {
  /** Where its detail ends, in cycles per pixel: 0.5 if it has detail down to single pixels, and 0 if it is flat. */
  readonly frequency: number;
  /** Whether it bears the marks of interpolation from that size. Otherwise the size is an estimate. */
  readonly enlarged: boolean;
}

export interface ResolutionTask {
  /** Both under the Hann window. They may be of the picture's middle only. */
  readonly plane: HalfPlane;
  readonly radial: RadialPower;
  /** Of the whole picture. */
  readonly size: Size;
}

/** Of the gradient's energy. The rest lies in a long tail, which sharp edges and compression leave even in a soft picture. */
const DETAIL_SHARE = 0.9;
/** In a sharp photograph that share ends at about 0.9 of the Nyquist frequency. */
const HEADROOM = 1.1;
/** Twice the noise that rounding to 8 bits leaves under the Hann window. */
const FLOOR_GAIN = 2 * 1.5 ** 2;
/** Bilinear interpolation and compression carry detail up to this many times the old Nyquist frequency. */
const MAX_SPILL = 3;
/** They hold the mean. */
const SKIPPED_RINGS = 2;

/** The frequency below which nearly all the gradient's energy lies, of what stands above the noise floor. */
function detailLimit({ plane, radial: { frequencies, power } }: ResolutionTask): number {
  if (frequencies.length <= 2 * SKIPPED_RINGS) return 0.5;
  const floor = FLOOR_GAIN * roundingPower(plane.width * plane.height);
  let total = 0;
  // One factor of the frequency counts a ring's bins, and two make a gradient.
  const sums = frequencies.map(
    (frequency, ring) => (total += ring < SKIPPED_RINGS ? 0 : Math.max(0, power[ring] - floor) * frequency ** 3),
  );
  return Math.min(0.5, HEADROOM * frequencies[sums.findIndex((sum) => sum >= DETAIL_SHARE * total)]);
}

export function trueResolution(task: ResolutionTask): TrueResolution {
  const limit = detailLimit(task);
  // A repeating pattern leaves such marks too, so they count only near where the detail ends, or with a null.
  const fraction = enlargedFrom(task.plane).find(
    (candidate) => limit > candidate / 4 && (limit < (MAX_SPILL * candidate) / 2 || hasNullAt(task.plane, candidate)),
  );
  const [frequency, enlarged] = fraction === undefined ? [limit, false] : [fraction / 2, true];
  const [width, height] = [task.size.width, task.size.height].map((side) =>
    Math.max(1, Math.round(2 * frequency * side)),
  );
  return { width, height, frequency, enlarged };
}
