/**
 * Two photos of different sides of a subject that looks alike from both match well, but only on the subject. What tells
 * them from true neighbours is whether they also share the subject's surroundings (Zach and others 2008).
 */
import {
  featureCount,
  firstFeature,
  secondFeature,
  type Features,
  type PairMatches,
  type PhotoPair,
} from '../../geometry/captures/features.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { pixelsPerWorkingPixel, rayThrough, workingPoint, type Pose } from './lens.ts';
import type { Reconstruction } from './reconstruction.ts';

const CELLS = 20;
/** The subject of a photo is the fewest cells that hold this share of its matches, and the cells beside those. */
const SUBJECT_SHARE = 0.8;
/** Features often match across the first of these angles, and seldom across a wider one than the second. */
const MIN_COSINE = Math.cos((20 * Math.PI) / 180);
const WIDEST_COSINE = Math.cos((60 * Math.PI) / 180);
/** In radians. */
const MAX_MISS = 0.006;
const MOST_COUNTED = 30;

const featureIn = (match: number, side: number): number => (side ? secondFeature(match) : firstFeature(match));

function cellOf({ keypoints, width, height }: Features, feature: number): number {
  const column = Math.floor((CELLS * keypoints[3 * feature]) / width);
  return CELLS * Math.floor((CELLS * keypoints[3 * feature + 1]) / height) + column;
}

export class Surroundings {
  readonly #photos: readonly Features[];
  /** By photo and cell. */
  readonly #isSubject: Uint8Array[];
  /** By photo, its features that lie in the surroundings and match any other. */
  readonly #outlying: Set<number>[];

  constructor(photos: readonly Features[], pairs: readonly PairMatches[]) {
    this.#photos = photos;
    const counts = photos.map(() => new Uint32Array(CELLS ** 2));
    const eachMatch = (visit: (photo: number, feature: number) => void): void => {
      for (const { pair, matches } of pairs)
        for (const match of matches) for (let side = 0; side < 2; side++) visit(pair[side], featureIn(match, side));
    };
    eachMatch((photo, feature) => counts[photo][cellOf(photos[photo], feature)]++);
    this.#isSubject = counts.map((own) => {
      const isSubject = new Uint8Array(CELLS ** 2);
      let left = SUBJECT_SHARE * own.reduce((sum, count) => sum + count, 0);
      for (const cell of sequence(own.length).sort((a, b) => own[b] - own[a])) {
        if (left <= 0) break;
        left -= own[cell];
        const [column, row] = [cell % CELLS, Math.floor(cell / CELLS)];
        for (let y = Math.max(0, row - 1); y <= row + 1; y++)
          isSubject.fill(1, CELLS * y + Math.max(0, column - 1), CELLS * y + Math.min(CELLS, column + 2));
      }
      return isSubject;
    });
    this.#outlying = photos.map(() => new Set());
    eachMatch((photo, feature) => this.#isOutlying(photo, feature) && this.#outlying[photo].add(feature));
  }

  #isOutlying(photo: number, feature: number): boolean {
    return !this.#isSubject[photo][cellOf(this.#photos[photo], feature)];
  }

  /** Whether the photo has features in more cells of its surroundings than of its subject. */
  outweighSubject(photo: number): boolean {
    const features = this.#photos[photo];
    const cells = new Set(sequence(featureCount(features)).map((feature) => cellOf(features, feature)));
    return [...cells].filter((cell) => !this.#isSubject[photo][cell]).length > cells.size / 2;
  }

  /**
   * How many of a pair's matches lie in the surroundings in both photos, and meet if the second stood at `pose`. The pair's
   * own fundamental matrix is no judge of that: a small subject leaves it free to take in several wrong ones.
   */
  shared({ poses, lenses }: Reconstruction, { pair, matches }: PairMatches, pose: Pose): number {
    const both = [poses[pair[0]]!, pose];
    const baseline = vec3.normalize(vec3.subtract(pose.centre, both[0].centre));
    const places = new Set<string>();
    for (const match of matches) {
      if (!this.#isOutlying(pair[0], firstFeature(match)) || !this.#isOutlying(pair[1], secondFeature(match))) continue;
      const [a, b] = pair.map((photo, side) => {
        const ray = rayThrough(lenses[photo].values, ...workingPoint(this.#photos[photo], featureIn(match, side)));
        return vec3.normalize(mat3.transform(mat3.transpose(both[side].rotation), ray));
      });
      const miss = Math.abs(vec3.dot(b, vec3.normalize(vec3.cross(a, baseline))));
      const meetAhead = vec3.dot(a, baseline) > vec3.dot(b, baseline) - MAX_MISS && vec3.dot(a, b) > WIDEST_COSINE;
      // A spot with two directions is two features.
      if (miss < MAX_MISS && meetAhead) places.add(a.join());
      if (places.size === MOST_COUNTED) break;
    }
    return places.size;
  }

  /** In how many cells of its surroundings the first photo has points that the second should show too, if it stood at `pose`. */
  expected(scene: Reconstruction, [photo, other]: PhotoPair, pose: Pose): number {
    const { tracks, isUsed, positions, projection, poses, lenses } = scene;
    const [{ width, height }, unit] = [this.#photos[other], pixelsPerWorkingPixel(this.#photos[other])];
    const cells = new Set<number>();
    for (const feature of this.#outlying[photo]) {
      const sighting = tracks.sightingFromFeature[photo][feature];
      if (!isUsed[sighting]) continue;
      const track = tracks.trackFromSighting[sighting];
      const [a, b] = [poses[photo]!, pose].map(({ centre }) =>
        vec3.normalize(vec3.subtract(centre, vec3.at(positions, track))),
      );
      const isInView =
        projection.project(pose, lenses[other].values, positions, track) &&
        2 * unit * Math.abs(projection.u) < width &&
        2 * unit * Math.abs(projection.v) < height;
      if (isInView && vec3.dot(a, b) > MIN_COSINE) cells.add(cellOf(this.#photos[photo], feature));
    }
    return cells.size;
  }
}
