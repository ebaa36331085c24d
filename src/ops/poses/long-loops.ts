/**
 * After a long way round, the two ends of a path may lie too far apart for an adjustment to join them. If the gap is
 * small beside the way that was walked, it is drift and no lookalike, and the whole way is bent to take it up.
 */
import { upperMedian } from '../../geometry/maths/arrays.ts';
import { firstFeature, secondFeature, type PairMatches } from '../../geometry/captures/features.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import type { Reconstruction } from './reconstruction.ts';
import { applySimilarity, fitSimilarity, type Similarity } from '../../geometry/maths/similarity.ts';

const MIN_SHARED_POINTS = 40;
/** In distances from the camera to what it sees. A shorter way, such as round a table, drifts too little to need this. */
const MIN_WAY = 15;
/** In the same unit. A smaller gap is not why a pair was doubted. */
const MIN_GAP = 0.05;
const MAX_GAP_PER_WAY = 0.06;
const MAX_TURN = (25 * Math.PI) / 180;
const MAX_GROWTH = 1.5;
/** How well the points of one end must fit those of the other, in distances from the camera. */
const MAX_MISFIT = 0.03;
const PAIRS_TRIED = 20;

/** For each photo, the length of the shortest way to `start` over the pairs. */
function waysFrom({ poses }: Reconstruction, pairs: readonly PairMatches[], start: number): Float64Array {
  const neighbours = poses.map((): number[] => []);
  for (const { pair } of pairs.filter(({ pair }) => poses[pair[0]] && poses[pair[1]]))
    pair.forEach((photo, side) => neighbours[photo].push(pair[1 - side]));
  const [ways, changed] = [new Float64Array(poses.length).fill(Infinity), new Set([start])];
  ways[start] = 0;
  for (const photo of changed) {
    changed.delete(photo);
    for (const next of neighbours[photo]) {
      const way = ways[photo] + vec3.distance(poses[photo]!.centre, poses[next]!.centre);
      if (way >= ways[next]) continue;
      ways[next] = way;
      changed.add(next);
    }
  }
  return ways;
}

/** What takes the points of the second photo onto those of the first that they match, if anything does. */
function gapOf(scene: Reconstruction, { pair, matches }: PairMatches): Similarity | undefined {
  const { tracks, isUsed, positions, poses } = scene;
  let shared = [...matches]
    .map((match) =>
      [firstFeature(match), secondFeature(match)].map(
        (feature, side) => tracks.sightingFromFeature[pair[side]][feature],
      ),
    )
    .filter((sightings) => sightings.every((sighting) => isUsed[sighting]))
    .map((sightings) => sightings.map((sighting) => vec3.at(positions, tracks.trackFromSighting[sighting])));
  if (shared.length < MIN_SHARED_POINTS) return undefined;
  for (let round = 0; round < 3; round++) {
    const gap = fitSimilarity(
      shared.map(([, second]) => second),
      shared.map(([first]) => first),
    );
    const misfits = shared.map(([first, second]) => vec3.distance(applySimilarity(gap, second), first));
    const usual = upperMedian(misfits);
    if (round > 0 && usual < MAX_MISFIT * vec3.distance(poses[pair[0]]!.centre, gap.to)) return gap;
    shared = shared.filter((_, i) => misfits[i] <= 2 * usual);
  }
  return undefined;
}

/**
 * Closes the gap of one of the `doubted` pairs, if any is a long loop, and says whether it did. Only the cameras move, so
 * the points must be found anew.
 */
export function bendLongLoop(
  scene: Reconstruction,
  believed: readonly PairMatches[],
  doubted: readonly PairMatches[],
): boolean {
  const { poses, posed } = scene;
  for (const closing of doubted.toSorted((a, b) => b.matches.length - a.matches.length).slice(0, PAIRS_TRIED)) {
    const gap = gapOf(scene, closing);
    if (!gap) continue;
    const [x, y, z, w] = mat3.nearestQuat(gap.rotation);
    const [turn, shift] = [2 * Math.asin(Math.min(1, Math.hypot(x, y, z))), vec3.subtract(gap.to, gap.from)];
    const [fromFirst, fromSecond] = closing.pair.map((photo) => waysFrom(scene, believed, photo));
    const way = fromFirst[closing.pair[1]];
    const isDrift = turn < MAX_TURN && Math.abs(Math.log(gap.scale)) < Math.log(MAX_GROWTH);
    const [distance, width] = [vec3.distance(poses[closing.pair[0]]!.centre, gap.to), vec3.length(shift)];
    const isLong = way > MIN_WAY * distance && way < Infinity;
    if (!(isDrift && isLong && width > MIN_GAP * distance && width < MAX_GAP_PER_WAY * way)) continue;
    for (const photo of posed) {
      const share = fromFirst[photo] / (fromFirst[photo] + fromSecond[photo]) || 0;
      const rotation = mat3.fromQuat(quat.fromAxisAngle([x, y, z], Math.sign(w) * share * turn));
      const part = { rotation, scale: gap.scale ** share, from: gap.from, to: vec3.between(gap.from, gap.to, share) };
      const { rotation: own, centre } = poses[photo]!;
      poses[photo] = { rotation: mat3.multiply(own, mat3.transpose(rotation)), centre: applySimilarity(part, centre) };
    }
    return true;
  }
  return false;
}
