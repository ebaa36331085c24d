/** Packs one region of a scene into the chunks of a compressed PLY. */
import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { SH_DC, type SplatBlock } from '../../geometry/splats/splats.ts';
import { largestAt } from '../splat-output/strays.ts';
import { packSmallestThree, quantized } from '../splat-output/writer.ts';
import { chunkOrder, FILLER } from './chunk-order.ts';
import { FILLER_WORDS, SPLATS_PER_CHUNK } from './compressed-splats.ts';

/** Other readers take the ranges by their place, so the order matters: three least values, then three greatest. */
export const RANGES = [
  ['x', 'y', 'z'],
  ['scale_x', 'scale_y', 'scale_z'],
  ['r', 'g', 'b'],
].flatMap((names) => ['min', 'max'].flatMap((end) => names.map((name) => `${end}_${name}`)));
/** An axis this much shorter than a chunk's middle splat is flat already, and would only widen the chunk's range. */
const LOG_SCALE_SPAN = 16;
const SIZE_SAMPLES = 15;

export interface Region {
  readonly splats: SplatBlock;
  /** Their SH as the file has them. */
  readonly sh: Uint8Array;
  /** Only the file's last chunk may have fewer splats. */
  readonly isLast: boolean;
}

/** The rows of the file's three elements. */
interface Chunks {
  readonly ranges: Float32Array<ArrayBuffer>;
  readonly words: Uint32Array<ArrayBuffer>;
  readonly sh: Uint8Array<ArrayBuffer>;
}

/** Writes the box of a chunk's triples to `ranges`, and each triple's place in it to every fourth of `words`. */
function packTriples(values: Float64Array, bits: readonly number[], ranges: Float32Array, words: Uint32Array): void {
  const { min, max } = bounds.ofPositions(values);
  ranges.set([...min, ...max]);
  for (let axis = 0; axis < 3; axis++) {
    const [low, most] = [ranges[axis], (1 << bits[axis]) - 1];
    const factor = most / (ranges[3 + axis] - low || 1);
    for (let from = axis, to = 0; from < values.length; from += 3, to += 4)
      words[to] = (words[to] << bits[axis]) | quantized((values[from] - low) * factor, most);
  }
}

function packChunk(table: SplatBlock, places: Uint32Array, ranges: Float32Array, words: Uint32Array): void {
  // A filler is packed as one of its chunk's splats, which leaves the ranges as they are, and is then written over.
  const standIn = places.find((splat) => splat !== FILLER)!;
  const splats = places.includes(FILLER) ? places.map((splat) => (splat === FILLER ? standIn : splat)) : places;
  const triples = (column: ArrayLike<number>): Float64Array => {
    const values = new Float64Array(3 * splats.length);
    for (let i = 0; i < splats.length; i++)
      for (let to = 3 * i, from = 3 * splats[i]; to < 3 * i + 3;) values[to++] = column[from++];
    return values;
  };
  const [logScales, colors] = [triples(table.logScales), triples(table.dc)];
  const sizes = Array.from({ length: Math.min(splats.length, SIZE_SAMPLES) }, (_, i) => largestAt(logScales, i));
  const least = upperMedian(sizes) - LOG_SCALE_SPAN;
  for (let at = 0; at < colors.length; at++) {
    logScales[at] = Math.max(least, logScales[at]);
    colors[at] = SH_DC * colors[at] + 0.5;
  }
  packTriples(triples(table.positions), [11, 10, 11], ranges, words);
  packTriples(logScales, [11, 10, 11], ranges.subarray(6), words.subarray(2));
  packTriples(colors, [8, 8, 8], ranges.subarray(12), words.subarray(3));
  for (let i = 0; i < splats.length; i++) {
    words[4 * i + 1] = packSmallestThree(table.rotations, splats[i], 10);
    words[4 * i + 3] = (words[4 * i + 3] << 8) | quantized(255 * table.opacities[splats[i]], 255);
    if (places[i] === FILLER) words.set(FILLER_WORDS, 4 * i);
  }
}

export function packChunks({ splats, sh: givenSh, isLast }: Region): Chunks {
  const places = chunkOrder(splats);
  const [chunks, width] = [Math.ceil(places.length / SPLATS_PER_CHUNK), givenSh.length / splats.count];
  const order = new Uint32Array(isLast ? places.length : chunks * SPLATS_PER_CHUNK).fill(FILLER);
  order.set(places);
  const [ranges, words] = [new Float32Array(chunks * RANGES.length), new Uint32Array(4 * order.length)];
  for (let at = 0; at < order.length; at += SPLATS_PER_CHUNK) {
    const own = ranges.subarray((at / SPLATS_PER_CHUNK) * RANGES.length);
    packChunk(splats, order.subarray(at, at + SPLATS_PER_CHUNK), own, words.subarray(4 * at));
  }
  const sh = new Uint8Array(width * order.length);
  for (let i = 0; i < order.length; i++)
    for (let value = 0; value < width && order[i] !== FILLER; value++)
      sh[i * width + value] = givenSh[order[i] * width + value];
  return { ranges, words, sh };
}
