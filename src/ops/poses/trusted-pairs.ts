/**
 * Things that repeat, such as a label on both sides of a can, make pairs of photos that match well but show different
 * places. So the model is first built from each photo's closest relatives alone, and then judges the other pairs.
 */
import { sequence } from '../../geometry/maths/arrays.ts';
import { firstFeature, secondFeature, type PairMatches } from '../../geometry/captures/features.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { cellsCovered } from './coverage.ts';
import { workingPoint, workingSide } from './lens.ts';
import type { MappedPhoto } from './photo.ts';
import type { Reconstruction } from './reconstruction.ts';

/** Photos that were taken one after the other seldom match by mistake, so their matches count this many times. */
const ORDER_BONUS = 8;
const MAX_HOPS = 4;
/** Where a path comes back to its start, the model may have drifted by this share of a photo's side. */
export const MAX_DRIFT = 0.12;
/** Features do not match across a wider angle than this. */
const MIN_COSINE = Math.cos((70 * Math.PI) / 180);
const JUDGED_MATCHES = 24;

/** The pairs that are a few hops apart in the tree of the strongest pairs. */
export function closePairs<Pair extends PairMatches>(photos: readonly MappedPhoto[], pairs: readonly Pair[]): Pair[] {
  const ranked = pairs.map((matched) => {
    const { pair, matches } = matched;
    // True neighbours match all over the picture, and lookalikes only on the thing that repeats.
    const strength = matches.length * cellsCovered(photos, matched);
    return { pair, strength: strength * (pair[1] - pair[0] === 1 ? ORDER_BONUS : 1) };
  });
  const [parents, branches] = [sequence(photos.length), photos.map((): number[] => [])];
  for (const { pair } of ranked.sort((a, b) => b.strength - a.strength)) {
    const [a, b] = pair.map((photo) => findRoot(parents, photo));
    if (a === b) continue;
    parents[a] = b;
    branches[pair[0]].push(pair[1]);
    branches[pair[1]].push(pair[0]);
  }
  const reaches = (from: number, to: number, hops: number, before?: number): boolean =>
    from === to || (hops > 0 && branches[from].some((next) => next !== before && reaches(next, to, hops - 1, from)));
  return pairs.filter(({ pair }) => reaches(pair[0], pair[1], MAX_HOPS));
}

/** Whether the points that one posed photo sees lie about where their matches in the other say. */
export function fitsModel(
  scene: Reconstruction,
  photos: readonly MappedPhoto[],
  { pair, matches }: PairMatches,
): boolean {
  const { tracks, projection, poses, positions } = scene;
  let votes = 0;
  for (let i = 0; i < matches.length; i += Math.ceil(matches.length / JUDGED_MATCHES)) {
    const features = [firstFeature(matches[i]), secondFeature(matches[i])];
    pair.forEach((photo, side) => {
      const sighting = tracks.sightingFromFeature[photo][features[side]];
      if (sighting < 0 || !scene.isUsed[sighting]) return;
      const [track, other] = [tracks.trackFromSighting[sighting], pair[1 - side]];
      const [a, b] = pair.map((each) => vec3.normalize(vec3.subtract(poses[each]!.centre, vec3.at(positions, track))));
      const [x, y] = workingPoint(photos[other], features[1 - side]);
      const fits =
        vec3.dot(a, b) > MIN_COSINE &&
        projection.project(poses[other]!, scene.lenses[other].values, positions, track) &&
        Math.hypot(projection.u - x, projection.v - y) < MAX_DRIFT * workingSide(photos[other]);
      votes += fits ? 1 : -1;
    });
  }
  return votes > 0;
}
