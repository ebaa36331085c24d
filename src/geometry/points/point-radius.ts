import { seededRandom } from '../maths/random.ts';
import type { Vec3 } from '../maths/vec3.ts';

/** A cloud, or a piece of one whose positions are stored less `origin`. */
interface Piece {
  readonly positions: Float32Array;
  readonly origin?: Vec3;
}

const PROBES = 48;
const CANDIDATES = 16384;
const NEIGHBOURS = 6;

/**
 * The radius at which a cloud's discs about close up, taking its points to lie on a surface: the median over a few
 * points of the spacing around them. Unlike a guess from the bounds, strays and empty space do not change it.
 */
export function pointRadius(pieces: readonly Piece[]): number {
  const count = pieces.reduce((sum, { positions }) => sum + positions.length / 3, 0);
  const random = seededRandom(count);
  const candidates = Math.min(count, CANDIDATES);
  const pick = (i: number): number => 3 * Math.floor(((i + (candidates < count ? random() : 0)) * count) / candidates);
  const sample = new Float64Array(3 * candidates);
  for (let i = 0, piece = 0, before = 0; i < candidates; i++) {
    const first = pick(i);
    while (first - before >= pieces[piece].positions.length) before += pieces[piece++].positions.length;
    const { positions, origin } = pieces[piece];
    for (let axis = 0; axis < 3; axis++)
      sample[3 * i + axis] = positions[first - before + axis] + (origin?.[axis] ?? 0);
  }
  const probes = Math.min(count, PROBES);
  const areas = Float64Array.from({ length: probes }, (_, i) => {
    const first = 3 * Math.floor(((i + random()) * candidates) / probes);
    return areaPerPoint(sample, sample[first], sample[first + 1], sample[first + 2]);
  }).sort();
  const spacing = Math.sqrt((areas[probes >> 1] * candidates) / count);
  // Discs on a square grid close up at half its diagonal. A lone point gets the largest disc there is.
  return Math.min(1e30, spacing * Math.SQRT1_2);
}

function areaPerPoint(sample: Float64Array, x: number, y: number, z: number): number {
  const nearest = new Float64Array(NEIGHBOURS).fill(Infinity);
  for (let i = 0; i < sample.length; i += 3) {
    const squared = (sample[i] - x) ** 2 + (sample[i + 1] - y) ** 2 + (sample[i + 2] - z) ** 2;
    if (squared === 0 || squared >= nearest[NEIGHBOURS - 1]) continue;
    nearest[NEIGHBOURS - 1] = squared;
    nearest.sort();
  }
  return (Math.PI * nearest[NEIGHBOURS - 1]) / NEIGHBOURS;
}
