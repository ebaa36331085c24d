/** The figures of a surface's signed distances from a reference. */

export interface Deviations {
  /** For each vertex or point. It is positive outside the reference. */
  readonly distances: Float32Array<ArrayBuffer>;
  /** Of a mesh: the area that each vertex stands for. Points all count alike. */
  readonly weights?: Float32Array<ArrayBuffer>;
}

export interface DeviationLimits {
  /** The deviation that is accepted, to either side. By default a round number that most of the surface is within. */
  readonly tolerance?: number;
  /** Places farther than this from the reference are left out, as where only one of two scans has seen them. */
  readonly maxDistance?: number;
}

export interface DeviationFigures {
  /** How many vertices or points count. */
  readonly count: number;
  /** This, `rms` and `max` are taken over the distances without their signs. */
  readonly mean: number;
  readonly rms: number;
  readonly max: number;
  readonly signedMean: number;
  readonly lowest: number;
  readonly highest: number;
  readonly tolerance: number;
  /** The share that is within the tolerance. `below` is the share too far in, and `above` the share too far out. */
  readonly within: number;
  readonly below: number;
  readonly above: number;
  /** The share of the whole that is beyond `maxDistance`. */
  readonly leftOut: number;
  /** The colours and the histogram run from minus this to plus this. */
  readonly scale: number;
  /** The share in each of its even bins. The two at the ends also hold what lies beyond them. */
  readonly histogram: readonly number[];
}

/** What a map of distances without their signs tells. */
export type MapFigures = Pick<DeviationFigures, 'mean' | 'max' | 'scale'>;

const HISTOGRAM_BINS = 40;
const SAMPLES = 20_000;

/** The next of 1, 2, 4, 6, 8 times a power of ten, all of which halve into round numbers. */
function roundUp(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return Number((decade * ([1, 2, 4, 6, 8].find((step) => step * decade >= value) ?? 10)).toPrecision(1));
}

/** `size` is a length of the surface, which tells what is mere rounding. */
function chooseScale(
  distances: Float32Array,
  size: number,
  { tolerance = 0, maxDistance = Infinity }: DeviationLimits,
): number {
  const stride = Math.ceil(distances.length / SAMPLES);
  const sample = Float32Array.from({ length: distances.length / stride }, (_, i) => Math.abs(distances[i * stride]))
    .filter((distance) => distance <= maxDistance)
    .sort();
  const [typical, max] = [sample.at(0.9 * sample.length) ?? 0, sample.at(-1) ?? 0];
  // A few far places would leave all else one colour. Rounding must not show as a fault either.
  return roundUp(Math.max(Math.min(max, 4 * typical), max / 50, 1e-5 * size, 2 * tolerance, 1e-30));
}

export function summarise(
  { distances, weights }: Deviations,
  size: number,
  limits: DeviationLimits = {},
): DeviationFigures {
  const scale = chooseScale(distances, size, limits);
  const { tolerance = scale / 4, maxDistance = Infinity } = limits;
  const bins = new Float64Array(HISTOGRAM_BINS);
  let [count, total, far, sum, absolute, squares, below, above] = [0, 0, 0, 0, 0, 0, 0, 0];
  let [lowest, highest] = [Infinity, -Infinity];
  for (let i = 0; i < distances.length; i++) {
    const distance = distances[i];
    const weight = weights ? weights[i] : 1;
    if (Math.abs(distance) > maxDistance) {
      far += weight;
      continue;
    }
    count++;
    total += weight;
    sum += weight * distance;
    absolute += weight * Math.abs(distance);
    squares += weight * distance * distance;
    if (distance < -tolerance) below += weight;
    if (distance > tolerance) above += weight;
    lowest = Math.min(lowest, distance);
    highest = Math.max(highest, distance);
    const bin = Math.floor((HISTOGRAM_BINS * (distance + scale)) / (2 * scale));
    bins[Math.max(0, Math.min(HISTOGRAM_BINS - 1, bin))] += weight;
  }
  if (!(total > 0)) throw new Error(`no part of it is within ${maxDistance} of the reference.`);
  return {
    count,
    mean: absolute / total,
    rms: Math.sqrt(squares / total),
    max: Math.max(-lowest, highest),
    signedMean: sum / total,
    lowest,
    highest,
    tolerance,
    within: (total - below - above) / total,
    below: below / total,
    above: above / total,
    leftOut: far / (far + total),
    scale,
    histogram: Array.from(bins, (weight) => weight / total),
  };
}
