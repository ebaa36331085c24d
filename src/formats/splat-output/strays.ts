/**
 * SOG and SPZ spread a fixed number of steps over all of a file's positions, so one splat very far away would leave too
 * few for the rest. Such strays are brought nearer and made smaller to match, and look the same from within the scene.
 */
import { gather, sequence, upperMedian } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { sampleStride, type Extent, type Places, type Quantiser } from '../../geometry/splats/quantiser.ts';
import type * as vec3 from '../../geometry/maths/vec3.ts';
import { formatCount } from '../limits.ts';
import type { WriteContext } from './writer.ts';

/** Where most of the splats are. Distances are the largest along any one axis. */
export interface Bulk {
  readonly center: vec3.Vec3;
  /** Nine in ten lie within it. It is at least `splatSize`. */
  readonly radius: number;
  /** The middle one's largest standard deviation. */
  readonly splatSize: number;
}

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

/** The part of a quantiser on the CPU that every format shares. It changes `places`. */
export class PlacesQuantiser implements Quantiser {
  readonly count: number;
  readonly #places: Places;

  constructor(places: Places) {
    this.#places = places;
    this.count = places.positions.length / 3;
  }

  async extent(): Promise<Extent> {
    const [{ positions, logScales }, stride] = [this.#places, sampleStride(this.count)];
    const splats = sequence(Math.ceil(this.count / stride)).map((i) => i * stride);
    const sample = { positions: gather(positions, 3, splats), logScales: gather(logScales, 3, splats) };
    return { box: bounds.ofPositions(positions), sample };
  }

  async pullIn(center: vec3.Vec3, reach: number): Promise<number> {
    const { positions, logScales } = this.#places;
    let moved = 0;
    for (let splat = 0; splat < this.count; splat++) {
      const factor = reach / distanceAt(positions, splat, center);
      if (!(factor < 1)) continue;
      for (let axis = 0, at = 3 * splat; axis < 3; axis++, at++) {
        positions[at] = center[axis] + factor * (positions[at] - center[axis]);
        logScales[at] += Math.log(factor);
      }
      moved++;
    }
    return moved;
  }
}

/**
 * Moves strays where that at least halves a step that is too coarse for the bulk, and gives the extent afterwards.
 * `stepFor` tells how finely the format would keep the bulk's positions in a file that fills a given box.
 */
export async function pullInStrays(
  splats: Quantiser,
  stepFor: (box: bounds.Bounds, bulk: Bulk) => number,
  context: Pick<WriteContext, 'warn'>,
): Promise<Extent & { readonly bulk: Bulk }> {
  const { box: whole, sample } = await splats.extent();
  const bulk = bulkOf(sample, sequence(sample.positions.length / 3));
  const { center, radius, splatSize } = bulk;
  const stepWithin = (reach: number): number => {
    const cut = (corner: vec3.Vec3): vec3.Vec3 => {
      const [x, y, z] = corner.map((value, axis) => clamp(value, center[axis] - reach, center[axis] + reach));
      return [x, y, z];
    };
    return stepFor({ min: cut(whole.min), max: cut(whole.max) }, bulk);
  };
  const fineEnough = Math.min(splatSize / 4, radius / 2000);
  let reach = bounds.longestSide(whole);
  while (reach / 2 >= LEAST_REACH * radius && stepWithin(reach) > fineEnough) reach /= 2;
  if (!(stepWithin(reach) <= stepFor(whole, bulk) / 2)) return { box: whole, sample, bulk };

  const moved = await splats.pullIn(center, reach);
  if (moved > 0) {
    context.warn(
      `Splats very far from the rest were brought nearer and made smaller, to keep the rest sharp: ${formatCount(moved)}. A PLY keeps them in place.`,
    );
  }
  return { ...(await splats.extent()), bulk };
}
