import { cluster } from '../../geometry/splats/cluster.ts';
import { HISTOGRAM_BINS, HISTOGRAM_RANGE, type Histogram } from '../../geometry/splats/quantiser.ts';

const MIDDLE_BIN = (HISTOGRAM_BINS - 1) / 2;
const ENTRIES = 256;
const LLOYD_STEPS = 20;

export interface Codebook {
  /** 256 values, rising. */
  readonly entries: number[];
  /** The entry of each value. */
  readonly bytes: Uint8Array;
}

/** Each of the rising `values`' nearest among the rising `entries`. */
function nearestEntries(values: Float32Array, entries: Float32Array): Uint8Array {
  let entry = 0;
  return Uint8Array.from(values, (value) => {
    while (entry + 1 < entries.length && entries[entry + 1] - value < value - entries[entry]) entry++;
    return entry;
  });
}

const padded = (entries: Float32Array): number[] =>
  Array.from({ length: ENTRIES }, (_, i) => entries[Math.min(i, entries.length - 1)]);

/** Returns undefined if there are too many different values for each to have an entry. */
export function exactCodebook(values: Float32Array): Codebook | undefined {
  // A Map finds whole numbers much faster than fractions, so values go by their bits.
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const placeOfBits = new Map<number, number>();
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < bits.length; i++) {
    const place = placeOfBits.get(bits[i]);
    bytes[i] = place ?? placeOfBits.size;
    if (place === undefined && placeOfBits.set(bits[i], bytes[i]).size > ENTRIES) return undefined;
  }
  const found = new Float32Array(Int32Array.from(placeOfBits.keys()).buffer);
  const entries = found.toSorted();
  const entryOfPlace = Uint8Array.from(found, (value) => entries.indexOf(value));
  for (let i = 0; i < bytes.length; i++) bytes[i] = entryOfPlace[bytes[i]];
  return { entries: padded(entries), bytes };
}

const inRange = (value: number): number => Math.max(-HISTOGRAM_RANGE, Math.min(HISTOGRAM_RANGE, value));

export const binOf = (value: number): number =>
  (inRange(value) * (MIDDLE_BIN / HISTOGRAM_RANGE) + MIDDLE_BIN + 0.5) | 0;

export const emptyHistogram = (): Histogram => ({
  totals: new Float64Array(HISTOGRAM_BINS),
  sums: new Float64Array(HISTOGRAM_BINS),
});

export function addValue({ totals, sums }: Histogram, value: number, weight: number): void {
  const bin = binOf(value);
  sums[bin] += weight * inRange(value);
  totals[bin] += weight;
}

/** The 256 rising values that stand in best for those of a histogram, and each bin's place among them. */
export function fitHistogram({ totals, sums }: Histogram): { entries: number[]; codeOfBin: Uint32Array<ArrayBuffer> } {
  const used = [...totals.keys()].filter((bin) => totals[bin] > 0);
  const rows = Float32Array.from(used, (bin) => sums[bin] / totals[bin]);
  const weights = Float32Array.from(used, (bin) => totals[bin]);
  let entries = cluster({ rows, width: 1, weights }, ENTRIES).centroids.sort();
  for (let step = 0; step < LLOYD_STEPS; step++) {
    const [sum, total] = [new Float64Array(ENTRIES), new Float64Array(ENTRIES)];
    nearestEntries(rows, entries).forEach((entry, i) => {
      sum[entry] += weights[i] * rows[i];
      total[entry] += weights[i];
    });
    entries = entries.map((old, entry) => (total[entry] > 0 ? sum[entry] / total[entry] : old)).sort();
  }
  const codeOfBin = new Uint32Array(HISTOGRAM_BINS);
  nearestEntries(rows, entries).forEach((entry, i) => (codeOfBin[used[i]] = entry));
  return { entries: padded(entries), codeOfBin };
}

export function fitCodebook(values: Float32Array, weightOf: (index: number) => number): Codebook {
  const exact = exactCodebook(values);
  if (exact) return exact;
  const histogram = emptyHistogram();
  for (let i = 0; i < values.length; i++) addValue(histogram, values[i], weightOf(i));
  const { entries, codeOfBin } = fitHistogram(histogram);
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = codeOfBin[binOf(values[i])];
  return { entries, bytes };
}
