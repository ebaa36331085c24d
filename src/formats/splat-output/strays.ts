/**
 * SOG and SPZ spread a fixed number of steps over all of a file's positions, so one splat very far away would leave too
 * few for the rest. Such strays are brought nearer and made smaller to match, and look the same from within the scene.
 */
import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import type * as vec3 from '../../geometry/maths/vec3.ts';
import { formatCount } from '../limits.ts';
import type { WriteContext } from './writer.ts';

export type Places = Pick<SplatBlock, 'positions' | 'logScales'>;

/** Where most of the splats are. Distances are the largest along any one axis. */
export interface Bulk {
  readonly center: vec3.Vec3;
  /** Nine in ten lie within it. It is at least `splatSize`. */
  readonly radius: number;
  /** The middle one's largest standard deviation. */
  readonly splatSize: number;
}

const SAMPLES = 4096;
/** Nothing within this many of the bulk's radii is ever moved. */
const LEAST_REACH = 64;

export const distanceAt = (positions: ArrayLike<number>, splat: number, [x, y, z]: vec3.Vec3): number =>
  Math.max(
    Math.abs(positions[3 * splat] - x),
    Math.abs(positions[3 * splat + 1] - y),
    Math.abs(positions[3 * splat + 2] - z),
  );

export const largestAt = (triples: ArrayLike<number>, splat: number): number =>
  Math.max(triples[3 * splat], triples[3 * splat + 1], triples[3 * splat + 2]);

/** Of at least one splat. */
export function bulkOf({ positions, logScales }: Places, splats: ArrayLike<number>): Bulk {
  const valuesOf = (valueAt: (splat: number) => number): Float64Array => Float64Array.from(splats, valueAt);
  const [x, y, z] = [0, 1, 2].map((axis) => upperMedian(valuesOf((splat) => positions[3 * splat + axis])));
  const distances = valuesOf((splat) => distanceAt(positions, splat, [x, y, z])).sort();
  const splatSize = Math.exp(upperMedian(valuesOf((splat) => largestAt(logScales, splat))));
  const radius = distances[Math.max(splats.length >> 1, Math.floor(0.9 * (splats.length - 1)))];
  return { center: [x, y, z], radius: Math.max(radius, splatSize), splatSize };
}

/** By an even sample. */
export function bulkOfAll(places: Places): Bulk {
  const count = places.positions.length / 3;
  const length = Math.min(count, SAMPLES);
  return bulkOf(
    places,
    Array.from({ length }, (_, i) => Math.floor((i * count) / length)),
  );
}

/**
 * Changes `places` where that at least halves a step that is too coarse for the bulk, and gives their box afterwards.
 * `stepFor` tells how finely the format would keep the bulk's positions in a file that fills a given box.
 */
export function pullInStrays(
  { positions, logScales }: Places,
  { center, radius, splatSize }: Bulk,
  stepFor: (box: bounds.Bounds) => number,
  context: Pick<WriteContext, 'warn'>,
): bounds.Bounds {
  const whole = bounds.ofPositions(positions);
  const stepWithin = (reach: number): number => {
    const cut = (corner: vec3.Vec3): vec3.Vec3 => {
      const [x, y, z] = corner.map((value, axis) => clamp(value, center[axis] - reach, center[axis] + reach));
      return [x, y, z];
    };
    return stepFor({ min: cut(whole.min), max: cut(whole.max) });
  };
  const fineEnough = Math.min(splatSize / 4, radius / 2000);
  let reach = bounds.longestSide(whole);
  while (reach / 2 >= LEAST_REACH * radius && stepWithin(reach) > fineEnough) reach /= 2;
  if (!(stepWithin(reach) <= stepFor(whole) / 2)) return whole;

  let moved = 0;
  for (let splat = 0; 3 * splat < positions.length; splat++) {
    const factor = reach / distanceAt(positions, splat, center);
    if (!(factor < 1)) continue;
    for (let axis = 0, at = 3 * splat; axis < 3; axis++, at++) {
      positions[at] = center[axis] + factor * (positions[at] - center[axis]);
      logScales[at] += Math.log(factor);
    }
    moved++;
  }
  if (moved > 0) {
    context.warn(
      `Splats very far from the rest were brought nearer and made smaller, to keep the rest sharp: ${formatCount(moved)}. A PLY keeps them in place.`,
    );
  }
  return bounds.ofPositions(positions);
}
