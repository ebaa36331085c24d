import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Reconstruction } from './reconstruction.ts';

const MIN_USED_SHARE = 0.3;
const MIN_PARALLAX = (2.4 * Math.PI) / 180;
const JUDGED_TRACKS = 4000;

/**
 * A camera that hardly moved can still be given poses, often turned inside out. Such a model explains few of its
 * sightings, or explains them with rays that are nearly parallel.
 */
export function isSound(scene: Reconstruction): boolean {
  const { tracks, poses, positions } = scene;
  const parallaxes: number[] = [];
  let seen = 0;
  for (let track = 0; track < tracks.count; track += Math.ceil(tracks.count / JUDGED_TRACKS)) {
    const { length } = scene.posedSightings(track);
    if (length > 1) seen += length;
    const rays = scene.usedSightings(track).map((sighting) => {
      const { centre } = poses[tracks.photoFromSighting[sighting]]!;
      return vec3.normalize(vec3.subtract(centre, vec3.at(positions, track)));
    });
    // Each ray is held against the one half a track further on, so that one stray camera decides nothing.
    parallaxes.push(...rays.map((ray, i) => vec3.distance(ray, rays[(i + (rays.length >> 1)) % rays.length])));
  }
  return parallaxes.length >= MIN_USED_SHARE * seen && upperMedian(parallaxes) >= MIN_PARALLAX;
}
