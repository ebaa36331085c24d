import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { SH_DC, shValueCount, type SplatBlock } from '../../geometry/splats/splats.ts';
import { largestAt } from '../splat-output/strays.ts';
import { collectTable, type SplatTable } from '../splat-output/table.ts';
import {
  packSmallestThree,
  quantized,
  warnOfCoarseness,
  type SplatRun,
  type WriteContext,
} from '../splat-output/writer.ts';
import { chunkOrder, FILLER } from './chunk-order.ts';
import { FILLER_WORDS, fillerComment, SPLATS_PER_CHUNK, WORDS } from './compressed-splats.ts';
import { numbered, traitComments } from './splats.ts';
import { binaryPlyHeader } from './write-header.ts';

/** Other readers take the ranges by their place, so the order matters: three least values, then three greatest. */
const RANGES = [
  ['x', 'y', 'z'],
  ['scale_x', 'scale_y', 'scale_z'],
  ['r', 'g', 'b'],
].flatMap((names) => ['min', 'max'].flatMap((end) => names.map((name) => `${end}_${name}`)));
/** An axis this much shorter than a chunk's middle splat is flat already, and would only widen the chunk's range. */
const LOG_SCALE_SPAN = 16;
const SIZE_SAMPLES = 15;
const CHUNKS_PER_PIECE = 256;

/** In the file's order: all of red, then green, then blue. */
function shBytes({ sh }: SplatBlock, width: number): Uint8Array {
  const bytes = new Uint8Array(sh!.length);
  for (let row = 0, to = 0; row < bytes.length; row += width)
    for (let channel = 0; channel < 3; channel++)
      for (let from = row + channel; from < row + width; from += 3)
        bytes[to++] = quantized(32 * sh![from] + 127.5, 255);
  return bytes;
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

function packChunk(table: SplatTable<unknown>, places: Uint32Array, ranges: Float32Array, words: Uint32Array): void {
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

/** SuperSplat's compressed PLY: 16 bytes a splat, and one for each SH value. */
export async function writeCompressedPly(run: SplatRun, context: WriteContext): Promise<Blob> {
  const width = shValueCount(run.shDegree);
  const table = await collectTable(run, (block) => shBytes(block, width));
  warnOfCoarseness(bounds.ofPositions(table.positions), context);
  const order = chunkOrder(table, (share) => context.progress(0.6 * share));
  const count = order.length;
  const chunks = Math.ceil(count / SPLATS_PER_CHUNK);
  const ranges = new Float32Array(chunks * RANGES.length);
  const [vertices, harmonics] = [context.spool(), context.spool()];
  for (let first = 0; first < count; first += CHUNKS_PER_PIECE * SPLATS_PER_CHUNK) {
    context.progress(0.6 + (0.4 * first) / count);
    const splats = order.subarray(first, first + CHUNKS_PER_PIECE * SPLATS_PER_CHUNK);
    const [words, sh] = [new Uint32Array(4 * splats.length), new Uint8Array(width * splats.length)];
    for (let at = 0; at < splats.length; at += SPLATS_PER_CHUNK) {
      const own = ranges.subarray(((first + at) / SPLATS_PER_CHUNK) * RANGES.length);
      packChunk(table, splats.subarray(at, at + SPLATS_PER_CHUNK), own, words.subarray(4 * at));
    }
    for (let i = 0; i < splats.length; i++)
      for (let value = 0; value < width && splats[i] !== FILLER; value++)
        sh[i * width + value] = table.extra[splats[i] * width + value];
    await vertices.add(new Uint8Array(words.buffer));
    await harmonics.add(sh);
  }
  const elements = [
    { name: 'chunk', count: chunks, properties: RANGES.map((name) => `float ${name}`) },
    { name: 'vertex', count, properties: WORDS.map((name) => `uint ${name}`) },
    { name: 'sh', count, properties: numbered('f_rest', width).map((name) => `uchar ${name}`) },
  ];
  const header = binaryPlyHeader(
    elements.filter(({ properties }) => properties.length > 0),
    [...traitComments(run), ...(count > table.count ? [fillerComment(count - table.count, count)] : [])],
  );
  return new Blob([header, ranges, await vertices.close(), await harmonics.close()], {
    type: 'application/octet-stream',
  });
}
