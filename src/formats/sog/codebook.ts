import { cluster } from './cluster.ts';

const ENTRIES = 256;
const BINS = 65536;
const LLOYD_STEPS = 20;
/** Values are clamped to this, so that a stray one cannot crowd all the others into a few bins. */
const LARGEST = 64;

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
function exactCodebook(values: Float32Array): Codebook | undefined {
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

/** The 256 values that stand in best for all `values`, found on a fine histogram of them. */
export function fitCodebook(values: Float32Array, weightOf: (index: number) => number): Codebook {
  const exact = exactCodebook(values);
  if (exact) return exact;
  const binOf = (value: number): number => Math.round((Math.max(-1, Math.min(1, value / LARGEST)) + 1) * (BINS / 2));
  const [sums, totals] = [new Float64Array(BINS + 1), new Float64Array(BINS + 1)];
  for (let i = 0; i < values.length; i++) {
    const bin = binOf(values[i]);
    const weight = weightOf(i);
    sums[bin] += weight * Math.max(-LARGEST, Math.min(LARGEST, values[i]));
    totals[bin] += weight;
  }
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
  const entryOfBin = new Uint8Array(BINS + 1);
  nearestEntries(rows, entries).forEach((entry, i) => (entryOfBin[used[i]] = entry));
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = entryOfBin[binOf(values[i])];
  return { entries: padded(entries), bytes };
}
