import { seededRandom } from '../../geometry/maths/random.ts';

const PROBES = 48;
const CANDIDATES = 16384;
const NEIGHBOURS = 6;

/**
 * The radius at which a cloud's discs about close up, taking its points to lie on a surface: the median over a few
 * points of the spacing around them. Unlike a guess from the bounds, strays and empty space do not change it.
 */
export function pointRadius(positions: Float32Array): number {
  const count = positions.length / 3;
  const random = seededRandom(count);
  const candidates = Math.min(count, CANDIDATES);
  const pick = (i: number, of: number): number => 3 * Math.floor(((i + (of < count ? random() : 0)) * count) / of);
  const sample = new Float32Array(3 * candidates);
  for (let i = 0; i < candidates; i++) {
    const first = pick(i, candidates);
    sample.set(positions.subarray(first, first + 3), 3 * i);
  }
  const probes = Math.min(count, PROBES);
  const areas = Float64Array.from({ length: probes }, (_, i) => {
    const first = pick(i, probes);
    return areaPerPoint(sample, positions[first], positions[first + 1], positions[first + 2]);
  }).sort();
  const spacing = Math.sqrt((areas[probes >> 1] * candidates) / count);
  // Discs on a square grid close up at half its diagonal. A lone point gets the largest disc there is.
  return Math.min(1e30, spacing * Math.SQRT1_2);
}

function areaPerPoint(sample: Float32Array, x: number, y: number, z: number): number {
  const nearest = new Float64Array(NEIGHBOURS).fill(Infinity);
  for (let i = 0; i < sample.length; i += 3) {
    const squared = (sample[i] - x) ** 2 + (sample[i + 1] - y) ** 2 + (sample[i + 2] - z) ** 2;
    if (squared === 0 || squared >= nearest[NEIGHBOURS - 1]) continue;
    nearest[NEIGHBOURS - 1] = squared;
    nearest.sort();
  }
  return (Math.PI * nearest[NEIGHBOURS - 1]) / NEIGHBOURS;
}
