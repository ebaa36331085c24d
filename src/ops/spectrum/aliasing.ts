import type { Size } from '../../geometry/pictures/raster-image.ts';
import { roundingPower, type RadialPower } from '../../geometry/pictures/spectrum-settings.ts';

export interface Aliasing {
  /** The part of the frame's detail that is false, from 0 to 1. Detail is the energy of the gradient. */
  readonly share: number;
  /** The root mean square of what is false, in grey levels out of 255. */
  readonly levels: number;
  readonly verdict: 'none' | 'slight' | 'strong';
  /** The frequency of each ring, in cycles per pixel. */
  readonly frequencies: number[];
  /** The radial power of the frame, of the supersampled one, and of what is false. */
  readonly power: number[];
  readonly referencePower: number[];
  readonly aliasedPower: number[];
}

/** Below either, nothing shows. */
const UNSEEN = { share: 0.03, levels: 0.5 };
const STRONG_SHARE = 0.25;
/** Hann weights raise the power of noise in each bin by a half along each side. */
const HANN_NOISE_GAIN = 1.5 ** 2;

/**
 * A frame may be sharper or softer than its reference without aliasing. So on each ring the reference is first scaled
 * to fit the frame as well as it can, and only what that leaves unexplained counts.
 */
export function judgeAliasing(
  { frame, reference, difference }: Readonly<Record<'frame' | 'reference' | 'difference', RadialPower>>,
  { width, height }: Size,
): Aliasing {
  const { frequencies, power } = frame;
  const rounding = HANN_NOISE_GAIN * roundingPower(width * height);
  const aliasedPower = power.map((own, ring) => {
    const shared = Math.max(0, (own + reference.power[ring] - difference.power[ring]) / 2);
    const explained = shared > 0 ? shared ** 2 / reference.power[ring] : 0;
    // Where the two are nearly alike, this is a small difference of large numbers, and the bound is more exact.
    return Math.max(0, Math.min(own - explained, difference.power[ring]) - rounding);
  });
  const binsPerFrequency = (2 * Math.PI * width * height) / Math.min(width, height);
  const moment = (powers: readonly number[], order: number): number =>
    powers.reduce((sum, value, ring) => sum + value * binsPerFrequency * frequencies[ring] ** (1 + order), 0);
  const share = moment(aliasedPower, 2) / (moment(power, 2) || 1);
  const levels = 255 * Math.sqrt(moment(aliasedPower, 0) / HANN_NOISE_GAIN);
  const verdict = share < UNSEEN.share || levels < UNSEEN.levels ? 'none' : share < STRONG_SHARE ? 'slight' : 'strong';
  return { share, levels, verdict, frequencies, power, referencePower: reference.power, aliasedPower };
}
