import type { Size } from '../../geometry/pictures/raster-image.ts';
import { workingSide } from './lens.ts';
import type { Reconstruction } from './reconstruction.ts';

const CELLS_ACROSS = 8;
/** A point costs the square of its sightings, and more than this many tell little more. */
const MAX_SIGHTINGS = 12;

/** Evenly picked, from a start that differs between tracks so that no photo is always passed over. */
function thinned(sightings: number[], track: number): number[] {
  if (sightings.length <= MAX_SIGHTINGS) return sightings;
  const start = (track * 0.618034) % 1;
  return Array.from(
    { length: MAX_SIGHTINGS },
    (_, i) => sightings[Math.floor(((i + start) * sightings.length) / MAX_SIGHTINGS)],
  );
}

/**
 * Picks points for an adjustment, as lists of sightings, until every cell of a grid over each of `photos` has `perCell`
 * of them or there are no more. Long tracks come first. A few well-spread points hold a camera nearly as well as all do.
 */
export function spreadPoints(
  scene: Reconstruction,
  sizes: readonly Size[],
  photos: readonly number[],
  perCell: number,
  sightingsOf: (track: number) => number[] = (track) => scene.usedSightings(track),
): number[][] {
  const { places, photoFromSighting } = scene.tracks;
  const byLength = Array.from({ length: MAX_SIGHTINGS + 1 }, (): number[] => []);
  for (const track of scene.tracksOf(photos)) byLength[Math.min(MAX_SIGHTINGS, scene.support[track])].push(track);
  const wanted = new Int32Array(CELLS_ACROSS ** 2 * sizes.length);
  for (const photo of photos) wanted.fill(perCell, CELLS_ACROSS ** 2 * photo, CELLS_ACROSS ** 2 * (photo + 1));
  const sides = sizes.map(workingSide);
  const cellOf = (sighting: number): number => {
    const photo = photoFromSighting[sighting];
    const column = Math.floor(CELLS_ACROSS * (places[2 * sighting] / sides[photo] + 0.5));
    const row = Math.floor(CELLS_ACROSS * (places[2 * sighting + 1] / sides[photo] + 0.5));
    return (photo * CELLS_ACROSS + row) * CELLS_ACROSS + column;
  };

  const points: number[][] = [];
  for (const tracks of byLength.slice(2).reverse()) {
    for (const track of tracks) {
      const sightings = thinned(sightingsOf(track), track);
      if (!sightings.some((sighting) => wanted[cellOf(sighting)] > 0)) continue;
      for (const sighting of sightings) wanted[cellOf(sighting)]--;
      points.push(sightings);
    }
  }
  return points;
}
