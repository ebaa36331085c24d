/** Chains matches into tracks: the sightings of one point in several photos. */
import { sequence } from '../../geometry/maths/arrays.ts';
import {
  featureCount,
  firstFeature,
  secondFeature,
  type Features,
  type PairMatches,
} from '../../geometry/captures/features.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import { pixelsPerWorkingPixel, workingPoint } from './lens.ts';

/** A feature larger than this, in working pixels, is placed less exactly. */
const SHARP_SIGMA = 2;

export interface Tracks {
  readonly count: number;
  /** Track i has the sightings from `starts[i]` up to `starts[i + 1]`, in the order of their photos. */
  readonly starts: Uint32Array;
  readonly trackFromSighting: Uint32Array;
  readonly photoFromSighting: Uint32Array;
  readonly colors: Uint32Array;
  /** For each sighting, x and y in working pixels. */
  readonly places: Float64Array;
  /** For each sighting, what its residual is multiplied by. */
  readonly weights: Float32Array;
  readonly sightingsOfPhoto: readonly Uint32Array[];
  /** By photo and feature, or -1 for a feature without a match. */
  readonly sightingFromFeature: readonly Int32Array[];
}

/** Joins features, the best pairs first, but never two of one photo: one of the matches between them must be wrong. */
function joinFeatures(firsts: readonly number[], pairs: readonly PairMatches[]): Uint32Array {
  const total = firsts.at(-1)!;
  const [parents, nextInRing, photoOf] = [sequence(total), sequence(total), new Uint32Array(total)];
  firsts.forEach((first, photo) => photoOf.fill(photo, first, firsts[photo + 1]));
  const marks = new Uint32Array(firsts.length);
  let mark = 0;
  const sharePhoto = (a: number, b: number): boolean => {
    marks[photoOf[a]] = ++mark;
    for (let other = nextInRing[a]; other !== a; other = nextInRing[other]) marks[photoOf[other]] = mark;
    for (let other = nextInRing[b]; other !== b; other = nextInRing[other])
      if (marks[photoOf[other]] === mark) return true;
    return marks[photoOf[b]] === mark;
  };
  for (const { pair, matches } of pairs.toSorted((a, b) => b.matches.length - a.matches.length)) {
    for (const match of matches) {
      const a = findRoot(parents, firsts[pair[0]] + firstFeature(match));
      const b = findRoot(parents, firsts[pair[1]] + secondFeature(match));
      if (a === b || sharePhoto(a, b)) continue;
      parents[Math.max(a, b)] = Math.min(a, b);
      const afterA = nextInRing[a];
      nextInRing[a] = nextInRing[b];
      nextInRing[b] = afterA;
    }
  }
  return parents.map((_, feature) => findRoot(parents, feature));
}

export function buildTracks(photos: readonly Features[], pairs: readonly PairMatches[]): Tracks {
  const firsts = [0];
  for (const features of photos) firsts.push(firsts.at(-1)! + featureCount(features));
  const roots = joinFeatures(firsts, pairs);
  const [lengths, trackFromRoot] = [new Uint32Array(roots.length), new Uint32Array(roots.length)];
  for (const root of roots) lengths[root]++;
  const starts = [0];
  lengths.forEach((length, root) => {
    if (length > 1) trackFromRoot[root] = starts.push(starts.at(-1)! + length) - 2;
  });

  const [total, nextFree] = [starts.at(-1)!, Uint32Array.from(starts)];
  const [trackFromSighting, photoFromSighting, colors] = [0, 1, 2].map(() => new Uint32Array(total));
  const [places, weights] = [new Float64Array(2 * total), new Float32Array(total)];
  const sightingFromFeature = photos.map((features) => new Int32Array(featureCount(features)).fill(-1));
  const sightingsOfPhoto = photos.map((features, photo) => {
    const [sightings, sharp] = [[] as number[], SHARP_SIGMA * pixelsPerWorkingPixel(features)];
    for (let feature = 0; feature < featureCount(features); feature++) {
      const root = roots[firsts[photo] + feature];
      if (lengths[root] < 2) continue;
      const sighting = nextFree[trackFromRoot[root]]++;
      trackFromSighting[sighting] = trackFromRoot[root];
      photoFromSighting[sighting] = photo;
      colors[sighting] = features.colors[feature];
      [places[2 * sighting], places[2 * sighting + 1]] = workingPoint(features, feature);
      weights[sighting] = Math.min(1, sharp / features.keypoints[3 * feature + 2]);
      sightingFromFeature[photo][feature] = sighting;
      sightings.push(sighting);
    }
    return new Uint32Array(sightings);
  });
  const lists = {
    trackFromSighting,
    photoFromSighting,
    colors,
    places,
    weights,
    sightingsOfPhoto,
    sightingFromFeature,
  };
  return { count: starts.length - 1, starts: Uint32Array.from(starts), ...lists };
}
