/** Chooses the two photos that a reconstruction grows from. */
import { upperMedian } from '../../geometry/maths/arrays.ts';
import type { PhotoPair } from '../../geometry/captures/features.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { cellsCovered } from './coverage.ts';
import { findRelativePose, parallaxOf } from './essential.ts';
import { minimise } from './least-squares.ts';
import { movedPose, plainLens, Projection, rayThrough, type Lens, type LensValues, type Pose } from './lens.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import type { MappedPhoto } from './photo.ts';
import { MAX_ERROR_PX } from './reconstruction.ts';
import { FUNDAMENTAL_UNIT, withPoints, type VerifiedPair } from './verify.ts';

const MAX_MATCHES = 120;
const MIN_MATCHES = 30;
const DEGREE = Math.PI / 180;
const [MIN_PARALLAX, AMPLE_PARALLAX] = [2.5 * DEGREE, 10 * DEGREE];
/** If turning the camera explains half of the matches this well, it did not move. */
const TURNING_ERROR_PX = 1.5;
/** The search ends after the first count if it has found a pair with ample parallax, and after the second anyway. */
const [FEW_TRIES, MAX_TRIES] = [6, 150];

export interface FirstPair {
  readonly pair: PhotoPair;
  /** Of the second photo. The first is at the origin, and 1 away. */
  readonly pose: Pose;
  readonly parallax: number;
  readonly merit: number;
}

export const ORIGIN: Pose = { rotation: mat3.IDENTITY, centre: [0, 0, 0] };

/** With a wrong lens, a turn looks like a step. So the focal length and the distortion are fitted along with the turn. */
function onlyTurned(places: readonly (readonly number[])[], [first, second]: readonly Lens[]): boolean {
  const projection = new Projection();
  const rays = (values: LensValues, at: number): vec3.Vec3[] =>
    places.map((place) => rayThrough(values, place[at], place[at + 1]));
  const [from, to] = [rays(first.values, 0), rays(second.values, 2)].map((list) => list.map(vec3.normalize));
  const start = { pose: { ...ORIGIN, rotation: mat3.bestRotation(from, to) }, zoom: 0, k1: 0 };
  const residuals = ({ pose, zoom, k1 }: typeof start): Float64Array => {
    // A far longer lens would also explain a step sideways over flat ground.
    const factor = Math.exp((first.hasExif ? 0.3 : 0.8) * Math.tanh(zoom));
    const [a, b] = [first, second].map(
      ({ values }) => plainLens(factor * values[0], values[6]).with(1, k1) as unknown as LensValues,
    );
    return new Float64Array(
      rays(a, 0).flatMap((ray, i) => {
        projection.project(pose, b, ray, 0);
        return [projection.u - places[i][2], projection.v - places[i][3]];
      }),
    );
  };
  const moved = ({ pose, zoom, k1 }: typeof start, [x, y, z, ...lens]: readonly number[]): typeof start => ({
    pose: movedPose(pose, [x, y, z, 0, 0, 0]),
    zoom: zoom + lens[0],
    k1: k1 + lens[1],
  });
  // The robust loss is slow from far away, so the first fit counts in tens of pixels.
  const coarse = (model: typeof start): Float64Array => residuals(model).map((residual) => residual / 20);
  const near = minimise({ start, unknowns: 5, moved, residuals: coarse }, 20).model;
  const left = residuals(minimise({ start: near, unknowns: 5, moved, residuals }, 5).model);
  return upperMedian(places.map((_, i) => Math.hypot(left[2 * i], left[2 * i + 1]))) < TURNING_ERROR_PX;
}

function judge(photos: readonly MappedPhoto[], lenses: readonly Lens[], verified: VerifiedPair): FirstPair | undefined {
  const { pair } = verified;
  const step = Math.ceil(verified.matches.length / MAX_MATCHES);
  const { points, matches } = withPoints(photos, { pair, matches: verified.matches.filter((_, i) => i % step === 0) });
  const places = [...matches].map((_, i) => [0, 1, 2, 3].map((k) => FUNDAMENTAL_UNIT * points[4 * i + k]));
  const both = pair.map((photo) => lenses[photo]);
  if (onlyTurned(places, both)) return undefined;
  const tangents = new Float64Array(
    places.flatMap((place) =>
      both.flatMap(({ values }, k) => rayThrough(values, place[2 * k], place[2 * k + 1]).slice(0, 2)),
    ),
  );
  const found = findRelativePose(tangents, both[0].values[0], MAX_ERROR_PX);
  if (!found || found.inliers.length < 0.6 * matches.length) return undefined;
  const { rotation, shift } = found.model;
  const parallax = upperMedian(found.inliers.map((match) => parallaxOf(found.model, tangents, match)));
  if (parallax < MIN_PARALLAX) return undefined;
  const centre = mat3.transform(mat3.transpose(rotation), vec3.scale(shift, -1));
  const agreeing = (verified.matches.length * found.inliers.length) / matches.length;
  // Matches in one small patch fix neither the pose nor the lens.
  const merit = agreeing * cellsCovered(photos, verified) * Math.min(parallax, AMPLE_PARALLAX) ** 2;
  return { pair, pose: { rotation, centre }, parallax, merit };
}

/** Whether a pair shares enough to start from, if its camera moved. */
export const isPromising = ({ matches }: VerifiedPair): boolean => matches.length >= MIN_MATCHES;

/**
 * The pair with many matches and a wide baseline. The pairs with most matches are often those that moved least, as in a
 * video, so each pass strides down the whole better half of the list.
 */
export function chooseFirstPair(
  photos: readonly MappedPhoto[],
  lenses: readonly Lens[],
  pairs: readonly VerifiedPair[],
): FirstPair | undefined {
  const sorted = pairs.filter(isPromising).sort((a, b) => b.matches.length - a.matches.length);
  const ranks = new Set<number>();
  for (let i = 0; i < MAX_TRIES; i++) {
    const reach = Math.min(1, 0.4 + i / (4 * FEW_TRIES));
    ranks.add(Math.floor(sorted.length * reach * ((i * 0.618034) % 1) ** 2));
  }
  let [best, tries] = [undefined as FirstPair | undefined, 0];
  for (const rank of sorted.length > 0 ? ranks : []) {
    const judged = judge(photos, lenses, sorted[rank]);
    if (judged && judged.merit > (best?.merit ?? 0)) best = judged;
    if (best && ++tries >= (best.parallax > 0.6 * AMPLE_PARALLAX ? FEW_TRIES : 5 * FEW_TRIES)) break;
  }
  return best;
}
