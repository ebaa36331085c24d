/** Keeps the matches of a pair that one movement of the camera explains. */
import { firstFeature, secondFeature, type Features, type PairMatches } from '../../geometry/captures/features.ts';
import { findFundamental } from './fundamental.ts';
import { unbending, workingPoint } from './lens.ts';
import type { MappedPhoto } from './photo.ts';
import { upperMedian } from '../../geometry/maths/arrays.ts';
import type { Mat3 } from '../../geometry/maths/mat3.ts';

/** Any seven matches fit, and a few more do by chance. */
export const MIN_MATCHES = 15;
const MIN_INLIER_SHARE = 0.3;
const MAX_ERROR_PX = 3;
/** Working pixels are divided by this, to keep the solvers' numbers near 1. */
export const FUNDAMENTAL_UNIT = 512;

export interface PairToVerify extends PairMatches {
  readonly points: Float32Array;
  /** Of either photo, in working pixels, if it is from a fisheye lens. */
  readonly fisheyeFocals: readonly (number | undefined)[];
}

export interface VerifiedPair extends PairMatches {
  readonly fundamental: Mat3;
}

export function withPoints(
  features: readonly (Features & Pick<MappedPhoto, 'fisheyeFocal'>)[],
  { pair, matches }: PairMatches,
): PairToVerify {
  const points = new Float32Array(4 * matches.length);
  for (let i = 0; i < matches.length; i++) {
    const first = workingPoint(features[pair[0]], firstFeature(matches[i]));
    const second = workingPoint(features[pair[1]], secondFeature(matches[i]));
    for (let axis = 0; axis < 2; axis++) {
      points[4 * i + axis] = first[axis] / FUNDAMENTAL_UNIT;
      points[4 * i + 2 + axis] = second[axis] / FUNDAMENTAL_UNIT;
    }
  }
  return { pair, matches, points, fisheyeFocals: pair.map((photo) => features[photo].fisheyeFocal) };
}

/** The points as pinholes would show them, shrunk to their usual radius before, so that a tolerance means about the same. */
export function straightened(points: Float32Array, focals: PairToVerify['fisheyeFocals']): Float32Array {
  if (!focals.some(Boolean)) return points;
  const factors = new Float32Array(points.length / 2).map((_, i) => {
    const focal = focals[i % 2];
    return focal ? unbending((FUNDAMENTAL_UNIT * Math.hypot(points[2 * i], points[2 * i + 1])) / focal) : 1;
  });
  const usual = upperMedian(factors);
  return points.map((value, i) => (value * factors[i >> 1]) / usual);
}

/** Leaves out the pairs that show nothing in common. */
export function verifyPairs(pairs: readonly PairToVerify[]): VerifiedPair[] {
  return pairs.flatMap(({ pair, matches, points, fisheyeFocals }) => {
    const found = findFundamental(straightened(points, fisheyeFocals), MAX_ERROR_PX / FUNDAMENTAL_UNIT);
    if (!found || found.inliers.length < Math.max(MIN_MATCHES, MIN_INLIER_SHARE * matches.length)) return [];
    return { pair, matches: new Uint32Array(found.inliers.map((i) => matches[i])), fundamental: found.model };
  });
}
