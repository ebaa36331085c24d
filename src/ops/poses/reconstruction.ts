import { Projection, type Lens, type Pose } from './lens.ts';
import type { Tracks } from './tracks.ts';

/** A sighting that lies further than this from its point's projection, in working pixels, is not used. */
export const MAX_ERROR_PX = 4;

/** The cameras and points that have been placed so far. A point has the index of its track. */
export class Reconstruction {
  readonly tracks: Tracks;
  /** By photo. Photos share a lens by holding the same object. */
  readonly lenses: Lens[];
  readonly poses: (Pose | undefined)[];
  /** The posed photos, in the order in which they were posed. */
  readonly posed: number[] = [];
  readonly positions: Float64Array;
  /** By track, how many of its sightings are used. It has a position only if that is above zero. */
  readonly support: Uint16Array;
  readonly isUsed: Uint8Array;
  /** By photo, how many of its tracks have a position. */
  readonly pointsInView: Uint32Array;
  /** Holds the latest result of `squaredError`. */
  readonly projection: Projection = new Projection();

  constructor(tracks: Tracks, lenses: Lens[]) {
    this.tracks = tracks;
    this.lenses = lenses;
    this.poses = lenses.map(() => undefined);
    this.positions = new Float64Array(3 * tracks.count);
    this.support = new Uint16Array(tracks.count);
    this.isUsed = new Uint8Array(tracks.trackFromSighting.length);
    this.pointsInView = new Uint32Array(lenses.length);
  }

  addPhoto(photo: number, pose: Pose): void {
    this.poses[photo] = pose;
    this.posed.push(photo);
  }

  /** Of a sighting in a posed photo, against its track's position. It is infinite behind the camera. */
  squaredError(sighting: number): number {
    const { projection, tracks } = this;
    const photo = tracks.photoFromSighting[sighting];
    const track = tracks.trackFromSighting[sighting];
    if (!projection.project(this.poses[photo]!, this.lenses[photo].values, this.positions, track)) return Infinity;
    return (projection.u - tracks.places[2 * sighting]) ** 2 + (projection.v - tracks.places[2 * sighting + 1]) ** 2;
  }

  /** Makes these the track's used sightings. With none, it loses its position. */
  use(track: number, sightings: readonly number[]): void {
    const { starts, photoFromSighting } = this.tracks;
    const change = Math.sign(sightings.length) - Math.sign(this.support[track]);
    for (let sighting = starts[track]; sighting < starts[track + 1]; sighting++) {
      this.isUsed[sighting] = 0;
      this.pointsInView[photoFromSighting[sighting]] += change;
    }
    for (const sighting of sightings) this.isUsed[sighting] = 1;
    this.support[track] = sightings.length;
  }

  posedSightings(track: number): number[] {
    const { starts, photoFromSighting } = this.tracks;
    const seen: number[] = [];
    for (let sighting = starts[track]; sighting < starts[track + 1]; sighting++)
      if (this.poses[photoFromSighting[sighting]]) seen.push(sighting);
    return seen;
  }

  usedSightings(track: number): number[] {
    const [{ starts }, used] = [this.tracks, [] as number[]];
    for (let sighting = starts[track]; sighting < starts[track + 1]; sighting++)
      if (this.isUsed[sighting]) used.push(sighting);
    return used;
  }

  /** The tracks that any of these photos sees, each once. */
  tracksOf(photos: readonly number[]): number[] {
    const { sightingsOfPhoto, trackFromSighting, count } = this.tracks;
    const [isListed, listed] = [new Uint8Array(count), [] as number[]];
    for (const photo of photos) {
      for (const sighting of sightingsOfPhoto[photo]) {
        const track = trackFromSighting[sighting];
        if (!isListed[track]) listed.push(track);
        isListed[track] = 1;
      }
    }
    return listed;
  }
}
