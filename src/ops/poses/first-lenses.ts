/** The lenses that the mapper starts from. */
import { newLens, pixelsPerWorkingPixel, workingSide, type Lens } from './lens.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import { kindOf, type MappedPhoto } from './photo.ts';
import { FUNDAMENTAL_UNIT, type VerifiedPair } from './verify.ts';

/** Focal lengths over the longer side: the range that is searched, and a phone's main camera. */
export const [WIDEST_FOCAL, USUAL_FOCAL, LONGEST_FOCAL] = [0.3, 0.85, 4];
const MAX_PAIRS = 300;
const MIN_MATCHES = 40;

/** From 0, where the focal length makes the matrix an essential one, whose two singular values are equal, up to 1. */
function unevenness(fundamental: mat3.Mat3, focal: number): number {
  const scales = [focal / FUNDAMENTAL_UNIT, focal / FUNDAMENTAL_UNIT, 1];
  const essential = fundamental.map((value, i) => value * scales[i % 3] * scales[Math.floor(i / 3)]);
  const [squares, product] = [Math.hypot(...essential) ** 2, Math.hypot(...mat3.cofactors(essential))];
  return Math.sqrt(Math.max(0, squares - 2 * product) / (squares + 2 * product));
}

/** After Mendonça and Cipolla (1999). Some movements fit any focal length, and then the usual one is taken. */
function guessFocal(side: number, pairs: readonly VerifiedPair[]): number {
  const step = Math.ceil(pairs.length / MAX_PAIRS);
  const some = pairs.filter((_, i) => i % step === 0);
  let [best, least] = [USUAL_FOCAL, Infinity];
  for (let focal = WIDEST_FOCAL; focal < LONGEST_FOCAL; focal *= 1.03) {
    const misfit = some.reduce((sum, pair) => sum + Math.log(0.003 + unevenness(pair.fundamental, focal * side)), 0);
    const cost = misfit + (1 + 0.1 * some.length) * Math.log(focal / USUAL_FOCAL) ** 2;
    if (cost < least) [best, least] = [focal, cost];
  }
  return best * side;
}

/** For each photo its lens. Photos of one size, camera and focal length share one. */
export function firstLenses(photos: readonly MappedPhoto[], pairs: readonly VerifiedPair[]): Lens[] {
  const kinds = photos.map(kindOf);
  const lenses = new Map<string, Lens>();
  return photos.map((photo, index) => {
    const kind = kinds[index];
    if (!lenses.has(kind)) {
      const { fisheyeFocal, width, height } = photo;
      // What Exif calls the equivalent focal length means nothing for a fisheye.
      const focalPerDiagonal = fisheyeFocal ? undefined : photo.focalPerDiagonal;
      const isTelling = ({ pair, matches }: VerifiedPair): boolean =>
        matches.length >= MIN_MATCHES && pair.every((other) => kinds[other] === kind);
      const focal = focalPerDiagonal
        ? (focalPerDiagonal * Math.hypot(width, height)) / pixelsPerWorkingPixel(photo)
        : (fisheyeFocal ?? guessFocal(workingSide(photo), pairs.filter(isTelling)));
      lenses.set(kind, newLens(kind, photo, focal, focalPerDiagonal !== undefined, fisheyeFocal !== undefined));
    }
    return lenses.get(kind)!;
  });
}
