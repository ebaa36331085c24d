import * as vec3 from '../../geometry/maths/vec3.ts';
import type { GpsPlace, PhotoFacts } from '../../geometry/captures/photo-facts.ts';

/** WGS 84. */
const [EQUATOR_METRES, ECCENTRICITY_SQUARED] = [6_378_137, 6.69437999014e-3];

function axesAt({ latitude, longitude }: GpsPlace): Record<'east' | 'north' | 'up', vec3.Vec3> {
  const [tilt, turn] = [(latitude * Math.PI) / 180, (longitude * Math.PI) / 180];
  const up = [Math.cos(tilt) * Math.cos(turn), Math.cos(tilt) * Math.sin(turn), Math.sin(tilt)] as const;
  const east = [-Math.sin(turn), Math.cos(turn), 0] as const;
  return { east, north: vec3.cross(up, east), up };
}

function fromEarthCentre(place: GpsPlace, altitude: number): vec3.Vec3 {
  const { up } = axesAt(place);
  const radius = EQUATOR_METRES / Math.sqrt(1 - ECCENTRICITY_SQUARED * up[2] ** 2);
  return vec3.subtract(vec3.scale(up, radius + altitude), [0, 0, ECCENTRICITY_SQUARED * radius * up[2]]);
}

/** By the index of each photo that has GPS, its metres east, down and north of the one with the middle latitude. */
export function metresFromGps(photos: readonly PhotoFacts[]): Map<number, vec3.Vec3> {
  const places = photos.flatMap(({ gps }, photo) => (gps ? { ...gps, photo } : []));
  if (places.length === 0) return new Map();
  const middle = places.toSorted((a, b) => a.latitude - b.latitude)[places.length >> 1];
  const level = middle.altitude ?? places.find(({ altitude }) => altitude !== undefined)?.altitude ?? 0;
  const [{ east, north, up }, origin] = [axesAt(middle), fromEarthCentre(middle, level)];
  return new Map(
    places.map((place) => {
      const offset = vec3.subtract(fromEarthCentre(place, place.altitude ?? level), origin);
      return [place.photo, [vec3.dot(offset, east), -vec3.dot(offset, up), vec3.dot(offset, north)]];
    }),
  );
}
