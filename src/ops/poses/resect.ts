/** Finds a photo's camera from the points that it sees. */
import { firstFeature, secondFeature, type Features, type PairMatches } from '../../geometry/captures/features.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { minimise } from './least-squares.ts';
import { movedPose, Projection, rayThrough, workingPoint, type Lens, type LensValues, type Pose } from './lens.ts';
import { consensusOf, ransac, type Consensus } from './ransac.ts';
import { MAX_ERROR_PX, type Reconstruction } from './reconstruction.ts';
import { threePoint } from './three-point.ts';

export const MIN_INLIERS = 16;
const MIN_INLIER_SHARE = 0.25;
const [MAX_POINTS, MAX_POINTS_OF_PAIR] = [300, 50];
/** New points at the model's edge are less exact than settled ones. */
const LOOSE_ERROR_PX = 2 * MAX_ERROR_PX;
const TRIED_ZOOMS = [0.35, 0.5, 0.7, 1.4, 2, 2.8];
/** Focal lengths nearer to each other than this are taken for the same. */
export const SAME_FOCAL = 0.03;
/** A photo gets a focal length of its own only if that leaves no more than this share of the cost. */
const OWN_FOCAL_COST = 0.6;

interface View {
  readonly pose: Pose;
  readonly values: LensValues;
}

export interface Resection {
  readonly pose: Pose;
  /** A new object if the photo fits no lens that is in use. */
  readonly lens: Lens;
}

const zoomed = ([focal, ...rest]: LensValues, zoom: number): LensValues => [focal * zoom, ...rest];
const cheaper = <T extends { cost: number }>(a: T | undefined, b: T | undefined): T | undefined =>
  a && b ? (b.cost < a.cost ? b : a) : (a ?? b);

/** Some of the placed points that one photo sees. */
class Sightings {
  readonly count: number;
  readonly maxError = LOOSE_ERROR_PX;
  readonly #points: Float64Array;
  readonly #places: Float64Array;
  readonly #projection = new Projection();

  /** Of more than `most`, some are picked evenly. */
  constructor(
    { positions }: Reconstruction,
    total: number,
    most: number,
    sightingAt: (index: number) => readonly [track: number, place: ArrayLike<number>],
  ) {
    this.count = Math.min(most, total);
    [this.#points, this.#places] = [new Float64Array(3 * this.count), new Float64Array(2 * this.count)];
    for (let i = 0; i < this.count; i++) {
      const [track, place] = sightingAt(Math.floor((i * total) / this.count));
      this.#points.set(vec3.at(positions, track), 3 * i);
      this.#places.set(place, 2 * i);
    }
  }

  squaredError({ pose, values }: View, i: number): number {
    const projection = this.#projection;
    if (!projection.project(pose, values, this.#points, i)) return Infinity;
    return (projection.u - this.#places[2 * i]) ** 2 + (projection.v - this.#places[2 * i + 1]) ** 2;
  }

  find(values: LensValues): Consensus<View> | undefined {
    const rayOf = (i: number): vec3.Vec3 =>
      vec3.normalize(rayThrough(values, this.#places[2 * i], this.#places[2 * i + 1]));
    const pointOf = (i: number): vec3.Vec3 => vec3.at(this.#points, i);
    const found = ransac<View>({
      count: this.count,
      maxError: this.maxError,
      sampleSize: 3,
      minRounds: 16,
      maxRounds: 400,
      solve: (sample) => threePoint(sample.map(pointOf), sample.map(rayOf)).map((pose) => ({ pose, values })),
      squaredError: (view, i) => this.squaredError(view, i),
    });
    return found && this.refine(found, false);
  }

  refine(rough: Consensus<View>, freesFocal: boolean): Consensus<View> {
    const { model: start, inliers } = rough;
    if (inliers.length < MIN_INLIERS / 2) return rough;
    const projection = this.#projection;
    const distance = vec3.distance(start.pose.centre, vec3.at(this.#points, inliers[0]));
    const moved = ({ pose, values }: View, step: readonly number[]): View => ({
      pose: movedPose(pose, step, distance),
      values: freesFocal ? zoomed(values, Math.exp(step[6])) : values,
    });
    const residuals = ({ pose, values }: View): Float64Array => {
      const differences = new Float64Array(2 * inliers.length);
      inliers.forEach((i, row) => {
        projection.project(pose, values, this.#points, i);
        differences[2 * row] = projection.u - this.#places[2 * i];
        differences[2 * row + 1] = projection.v - this.#places[2 * i + 1];
      });
      return differences;
    };
    return consensusOf(this, minimise({ start, unknowns: freesFocal ? 7 : 6, moved, residuals }, 8).model)!;
  }

  /** A cost that a few wrong matches do not rule. */
  misfit({ model }: Consensus<View>): number {
    let sum = 0;
    for (let i = 0; i < this.count; i++) sum += Math.log1p(Math.min(this.squaredError(model, i), this.maxError ** 2));
    return sum;
  }
}

/**
 * Tries the lenses in use for the photo's kind. Without Exif, photos of one size may still come from several cameras or
 * zooms, so it also tries a focal length of the photo's own.
 */
export function resect(scene: Reconstruction, photo: number): Resection | undefined {
  const { sightingsOfPhoto, trackFromSighting, places } = scene.tracks;
  const all = sightingsOfPhoto[photo].filter((sighting) => scene.support[trackFromSighting[sighting]] > 0);
  const sightings = new Sightings(scene, all.length, MAX_POINTS, (i) => [
    trackFromSighting[all[i]],
    places.subarray(2 * all[i], 2 * all[i] + 2),
  ]);
  const given = scene.lenses[photo];
  const inUse = new Set(scene.posed.map((other) => scene.lenses[other]).filter(({ kind }) => kind === given.kind));
  let [lens, best] = [given, undefined as Consensus<View> | undefined];
  for (const candidate of inUse.size > 0 ? inUse : [given]) {
    const found = sightings.find(candidate.values);
    if (cheaper(best, found) !== best) [lens, best] = [candidate, found];
  }
  if (!best) return undefined;

  const isEnough = ({ inliers }: Consensus<View>, least: number): boolean =>
    inliers.length >= Math.max(least, MIN_INLIER_SHARE * sightings.count);
  if (!lens.hasExif || inUse.size === 0) {
    const zooms = best.inliers.length < 0.6 * sightings.count ? TRIED_ZOOMS : [];
    const start = zooms.reduce((a, zoom) => cheaper(a, sightings.find(zoomed(lens.values, zoom)))!, best);
    const own = sightings.refine(sightings.refine(start, true), true);
    const { pose, values } = own.model;
    const differs = Math.abs(Math.log(values[0] / lens.values[0])) > SAME_FOCAL;
    if (differs && isEnough(own, 3 * MIN_INLIERS) && sightings.misfit(own) < OWN_FOCAL_COST * sightings.misfit(best))
      return { pose, lens: { ...lens, values, expected: zoomed(lens.expected, values[0] / lens.expected[0]) } };
  }
  return isEnough(best, MIN_INLIERS) ? { pose: best.model.pose, lens } : undefined;
}

/** Where a pair's matches alone put its second photo, among the points that the first one sees. */
export function resectFrom(
  scene: Reconstruction,
  photos: readonly Features[],
  { pair: [first, second], matches }: PairMatches,
): Pose | undefined {
  const { sightingFromFeature, trackFromSighting } = scene.tracks;
  const sightingOf = (match: number): number => sightingFromFeature[first][firstFeature(match)];
  const placed = matches.filter((match) => scene.isUsed[sightingOf(match)]);
  const sightings = new Sightings(scene, placed.length, MAX_POINTS_OF_PAIR, (i) => [
    trackFromSighting[sightingOf(placed[i])],
    workingPoint(photos[second], secondFeature(placed[i])),
  ]);
  const found = sightings.find(scene.lenses[second].values);
  return found && found.inliers.length >= Math.max(MIN_INLIERS, sightings.count) / 2 ? found.model.pose : undefined;
}
