/** Tells a fisheye lens by its matches, since those near the rim fit no pinhole and would be thrown away. */
import type { PairMatches } from '../../geometry/captures/features.ts';
import { findFundamental } from './fundamental.ts';
import { kindOf, type MappedPhoto } from './photo.ts';
import { FUNDAMENTAL_UNIT, straightened, type PairToVerify } from './verify.ts';

/** Over the longer side: from about 60 degrees across, where a polynomial does as well, to over 200. */
const FOCALS = [0.95, 0.8, 0.68, 0.58, 0.5, 0.43, 0.37, 0.32, 0.27];
/** If a pinhole does better than both of these, the rest are not tried. */
const FIRST_TRIED = [0.8, 0.5];
const TELLING_PAIRS = 8;
const [FEWEST_MATCHES, MAX_MATCHES] = [100, 400];
const MAX_ERROR_PX = 1;
/** A fisheye must explain this many times the matches that a pinhole does. */
const LEAST_GAIN = 1.1;

/** How many matches fit, each counted by how well. */
function agreeing(pairs: readonly Float32Array[], focal?: number): number {
  return pairs.reduce((sum, given) => {
    const points = focal ? straightened(given, [focal, focal]) : given;
    const maxError = MAX_ERROR_PX / FUNDAMENTAL_UNIT;
    const found = findFundamental(points, maxError);
    return sum + (found ? points.length / 4 - found.cost / maxError ** 2 : 0);
  }, 0);
}

/** From pairs of photos that were taken alike. Both lengths are in working pixels. Returns undefined for an ordinary lens. */
export function fisheyeFocal(pairs: readonly PairToVerify[], side: number): number | undefined {
  const some = pairs.map(({ points }) => {
    const step = Math.ceil(points.length / 4 / MAX_MATCHES);
    return points.filter((_, i) => (i >> 2) % step === 0);
  });
  const plain = agreeing(some);
  if (FIRST_TRIED.every((focal) => agreeing(some, focal * side) < plain)) return undefined;
  const scores = FOCALS.map((focal) => agreeing(some, focal * side));
  const best = scores.indexOf(Math.max(...scores));
  return best > 0 && scores[best] > LEAST_GAIN * plain ? FOCALS[best] * side : undefined;
}

/** For each kind of photo, a few of its pairs with many matches. Those with most have often moved too little to tell. */
export function tellingPairs(
  photos: readonly MappedPhoto[],
  pairs: readonly PairMatches[],
): Map<string, PairMatches[]> {
  const [kinds, lists] = [photos.map(kindOf), new Map<string, PairMatches[]>()];
  for (const kind of kinds) lists.set(kind, []);
  for (const matched of pairs.toSorted((a, b) => b.matches.length - a.matches.length)) {
    const [first, second] = matched.pair;
    if (kinds[first] === kinds[second] && matched.matches.length >= FEWEST_MATCHES)
      lists.get(kinds[first])!.push(matched);
  }
  return new Map(
    [...lists].flatMap(([kind, list]) => {
      const step = Math.max(1, Math.floor((0.7 * list.length) / TELLING_PAIRS));
      const chosen = list.filter((_, i) => i % step === step - 1).slice(0, TELLING_PAIRS);
      return chosen.length > 1 ? [[kind, chosen] as const] : [];
    }),
  );
}
