/** Gives tracks their positions, and decides which of their sightings to believe. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import { rayThrough } from './lens.ts';
import { MAX_ERROR_PX, type Reconstruction } from './reconstruction.ts';

/** Rays that meet at a smaller angle say too little about depth. */
const MAX_COSINE = Math.cos((1.5 * Math.PI) / 180);
const MAX_PAIRS_TRIED = 12;
/** A point with this many sightings hardly moves when it gains another. */
const SETTLED_SUPPORT = 4;

const agreeing = (scene: Reconstruction, sightings: readonly number[]): number[] =>
  sightings.filter((sighting) => scene.squaredError(sighting) < MAX_ERROR_PX ** 2);

const centreOf = (scene: Reconstruction, sighting: number): vec3.Vec3 =>
  scene.poses[scene.tracks.photoFromSighting[sighting]]!.centre;

function unitRayOf({ tracks, poses, lenses }: Reconstruction, sighting: number): vec3.Vec3 {
  const photo = tracks.photoFromSighting[sighting];
  const ray = rayThrough(lenses[photo].values, tracks.places[2 * sighting], tracks.places[2 * sighting + 1]);
  const r = poses[photo]!.rotation;
  const inverseLength = 1 / Math.sqrt(vec3.dot(ray, ray));
  const along = (k: number): number => inverseLength * (r[k] * ray[0] + r[3 + k] * ray[1] + r[6 + k]);
  return [along(0), along(1), along(2)];
}

/** The middle of the shortest line between two sightings' rays, unless they are nearly parallel. */
function midpoint(scene: Reconstruction, first: number, second: number): vec3.Vec3 | undefined {
  const a = unitRayOf(scene, first);
  const b = unitRayOf(scene, second);
  const cosine = vec3.dot(a, b);
  if (cosine > MAX_COSINE) return undefined;
  const baseline = vec3.subtract(centreOf(scene, second), centreOf(scene, first));
  const alongA = (vec3.dot(a, baseline) - cosine * vec3.dot(b, baseline)) / (1 - cosine * cosine);
  const alongB = cosine * alongA - vec3.dot(b, baseline);
  const [onA, onB] = [vec3.scale(a, alongA), vec3.add(baseline, vec3.scale(b, alongB))];
  return vec3.add(centreOf(scene, first), vec3.between(onA, onB, 0.5));
}

/** One Gauss-Newton step of a point, under the loss that bundle adjustment uses. */
function refine(scene: Reconstruction, track: number, sightings: readonly number[]): void {
  const { projection, tracks, positions } = scene;
  const { byWorld } = projection;
  let [xx, xy, xz, yy, yz, zz, gx, gy, gz] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (const sighting of sightings) {
    const photo = tracks.photoFromSighting[sighting];
    const weight = 1 / (1 / tracks.weights[sighting] ** 2 + scene.squaredError(sighting));
    projection.differentiate(scene.poses[photo]!, scene.lenses[photo].values);
    for (let axis = 0; axis < 2; axis++) {
      const residual = weight * ((axis ? projection.v : projection.u) - tracks.places[2 * sighting + axis]);
      const x = byWorld[3 * axis];
      const y = byWorld[3 * axis + 1];
      const z = byWorld[3 * axis + 2];
      xx += weight * x * x;
      xy += weight * x * y;
      xz += weight * x * z;
      yy += weight * y * y;
      yz += weight * y * z;
      zz += weight * z * z;
      gx += residual * x;
      gy += residual * y;
      gz += residual * z;
    }
  }
  const a = yy * zz - yz * yz;
  const b = xz * yz - xy * zz;
  const c = xy * yz - xz * yy;
  const d = xy * xz - xx * yz;
  const determinant = xx * a + xy * b + xz * c;
  if (!(determinant > 0)) return;
  positions[3 * track] -= (a * gx + b * gy + c * gz) / determinant;
  positions[3 * track + 1] -= (b * gx + (xx * zz - xz * xz) * gy + d * gz) / determinant;
  positions[3 * track + 2] -= (c * gx + d * gy + (xx * yy - xy * xy) * gz) / determinant;
}

function hasParallax(scene: Reconstruction, track: number, sightings: readonly number[]): boolean {
  const position = vec3.at(scene.positions, track);
  const first = vec3.subtract(centreOf(scene, sightings[0]), position);
  return sightings.some((sighting) => {
    const other = vec3.subtract(centreOf(scene, sighting), position);
    return vec3.dot(first, other) < MAX_COSINE * Math.sqrt(vec3.dot(first, first) * vec3.dot(other, other));
  });
}

/** Moves the track to where most of its sightings agree, if that is more than those of `best`, and returns them. */
function search(scene: Reconstruction, track: number, seen: readonly number[], best: number[]): number[] {
  let bestPosition = vec3.at(scene.positions, track);
  let tried = 0;
  // Photos far apart in order are likely to be far apart in space.
  for (let gap = seen.length - 1; gap > 0 && tried < MAX_PAIRS_TRIED; gap >>= 1) {
    const step = Math.ceil((seen.length - gap) / 4);
    for (let first = 0; first + gap < seen.length && best.length < seen.length; first += step, tried++) {
      const position = midpoint(scene, seen[first], seen[first + gap]);
      if (!position) continue;
      scene.positions.set(position, 3 * track);
      const found = agreeing(scene, seen);
      if (found.length > best.length) [best, bestPosition] = [found, position];
    }
  }
  scene.positions.set(bestPosition, 3 * track);
  return best;
}

/** Brings a track in step with the cameras as they are. */
export function triangulate(scene: Reconstruction, track: number): void {
  const seen = scene.posedSightings(track);
  if (seen.length < 2) return;

  let used: number[] = [];
  if (scene.support[track] > 0) {
    refine(scene, track, seen);
    used = agreeing(scene, seen);
  }
  if (used.length < 0.7 * seen.length) used = search(scene, track, seen, used);
  if (used.length >= 2) refine(scene, track, used);
  scene.use(track, used.length >= 2 && hasParallax(scene, track, used) ? used : []);
}

/** Adds a newly posed photo's sightings to the points, and makes the points that it allows. */
export function triangulateFrom(scene: Reconstruction, photo: number): void {
  const { sightingsOfPhoto, trackFromSighting } = scene.tracks;
  for (const sighting of sightingsOfPhoto[photo]) {
    const track = trackFromSighting[sighting];
    if (scene.support[track] >= SETTLED_SUPPORT && scene.squaredError(sighting) < MAX_ERROR_PX ** 2) {
      scene.isUsed[sighting] = 1;
      scene.support[track]++;
    } else triangulate(scene, track);
  }
}
