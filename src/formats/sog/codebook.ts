import { cluster } from '../../geometry/splats/cluster.ts';
import { HISTOGRAM_BINS, HISTOGRAM_RANGE, type Histogram } from '../../geometry/splats/quantiser.ts';

const MIDDLE_BIN = (HISTOGRAM_BINS - 1) / 2;
const ENTRIES = 256;
const SLOT_BITS = 12;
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
  // Values go by their bits, through a hash table with open addressing whose slots count from 1.
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const [slots, foundBits] = [new Uint16Array(2 ** SLOT_BITS), new Int32Array(ENTRIES + 1)];
  let count = 0;
  const placeOf = (word: number): number => {
    let slot = Math.imul(word, 0x9e3779b1) >>> (32 - SLOT_BITS);
    while (slots[slot] > 0 && foundBits[slots[slot] - 1] !== word) slot = (slot + 1) % slots.length;
    if (slots[slot] === 0) foundBits[(slots[slot] = ++count) - 1] = word;
    return slots[slot] - 1;
  };
  // A scene of several parts has few values in each, so a look at all of it comes first.
  for (let i = 0, stride = Math.ceil(bits.length / 4096); i < bits.length; i += stride)
    if (placeOf(bits[i]) === ENTRIES) return undefined;
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < bits.length; i++) if ((bytes[i] = placeOf(bits[i])) === ENTRIES) return undefined;
  const found = new Float32Array(foundBits.buffer, 0, count);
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
