/** SPZ version 3, which every reader of the format knows. */
import * as bounds from '../../geometry/bounds.ts';
import { shValueCount, type SplatBlock } from '../../geometry/splats.ts';
import type { Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import {
  farthestOf,
  largestComponent,
  quantized,
  warnOfCoarseness,
  type SplatRun,
  type WriteContext,
} from '../splat-output/writer.ts';
import { COLOR_SCALE } from './read.ts';

const [MAGIC, VERSION] = [0x5053474e, 3];
const LARGEST_COORDINATE = 2 ** 23 - 1;
/** Steps of a quarter millimetre in a scene that counts in metres, as in Niantic's files. */
const USUAL_FRACTIONAL_BITS = 12;

/**
 * Half a turn about a splat's own x leaves it as it is. After the half turn of the scene, that gives the numbers that
 * Niantic's library writes, and a reader that turns them back gets the original ones.
 */
function ownHalfTurn(rotations: Float32Array): Float32Array {
  const turned = new Float32Array(rotations.length);
  for (let at = 0; at < rotations.length; at += 4) {
    turned[at] = rotations[at + 1];
    turned[at + 1] = -rotations[at];
    turned[at + 2] = -rotations[at + 3];
    turned[at + 3] = rotations[at + 2];
  }
  return turned;
}

/** Two bits name the largest of x, y, z, w, and the others have a sign and nine bits each. */
function packRotation(rotations: Float32Array, at: number): number {
  const largest = largestComponent(rotations, at);
  const sign = Math.sign(rotations[at + largest]);
  let word = (largest + 3) & 3;
  for (let i = 1; i <= 4; i++) {
    const value = sign * rotations[at + (i & 3)];
    if ((i & 3) !== largest)
      word = (word << 10) | (value < 0 ? 512 : 0) | quantized(Math.abs(value) * Math.SQRT2 * 511, 511);
  }
  return word;
}

/** The arrays that follow the positions. SH keep five bits in the first degree and four after, which gzip then saves. */
function encode({ count, opacities, dc, logScales, rotations, sh }: SplatBlock, width: number): Bytes[] {
  const bytesOf = (values: Float32Array, factor: number, offset: number): Bytes => {
    const bytes = new Uint8Array(values.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = quantized(values[i] * factor + offset, 255);
    return bytes;
  };
  const turned = ownHalfTurn(rotations);
  const words = new Uint32Array(count).map((_, i) => packRotation(turned, 4 * i));
  const harmonics = new Uint8Array(count * width);
  for (let i = 0; i < harmonics.length; i++) {
    const step = i % width < 9 ? 8 : 16;
    harmonics[i] = quantized(step * Math.round((128 * sh![i] + 128) / step), 255);
  }
  return [
    bytesOf(opacities, 255, 0),
    bytesOf(dc, 255 * COLOR_SCALE, 127.5),
    bytesOf(logScales, 16, 160),
    new Uint8Array(words.buffer),
    harmonics,
  ];
}

/** Fewer than usual where the scene would not fit, and more for one that is smaller than a unit. */
function chooseFractionalBits(box: bounds.Bounds, context: WriteContext): number {
  const [farthest, size] = [farthestOf(box), bounds.longestSide(box)];
  if (farthest > LARGEST_COORDINATE) refuse('it reaches too far from the origin for an SPZ; export a PLY');
  const wanted = USUAL_FRACTIONAL_BITS + Math.max(0, -Math.floor(Math.log2(size)));
  const bits = Math.min(wanted, 23, Math.floor(Math.log2(LARGEST_COORDINATE / farthest)));
  warnOfCoarseness(box, context, 2 ** -bits);
  return bits;
}

function fixedPoint(positions: ArrayLike<number>, fractionalBits: number): Bytes {
  const [bytes, factor] = [new Uint8Array(3 * positions.length), 2 ** fractionalBits];
  for (let i = 0; i < positions.length; i++) {
    const value = Math.round(positions[i] * factor);
    for (let byte = 0; byte < 3; byte++) bytes[3 * i + byte] = value >> (8 * byte);
  }
  return bytes;
}

/** The splats must be in the format's own axes: right, up, back. */
export async function writeSpz({ shDegree, antialiased, blocks }: SplatRun, context: WriteContext): Promise<Blob> {
  const arrays = Array.from({ length: 6 }, () => context.spool());
  const positions: SplatBlock['positions'][] = [];
  let [count, box] = [0, bounds.EMPTY];
  for await (const block of blocks) {
    count += block.count;
    box = bounds.union(box, bounds.ofPositions(block.positions));
    positions.push(block.positions);
    for (const [i, bytes] of encode(block, shValueCount(shDegree)).entries()) await arrays[i + 1].add(bytes);
  }
  const fractionalBits = chooseFractionalBits(box, context);
  for (const each of positions) await arrays[0].add(fixedPoint(each, fractionalBits));
  const header = new Uint32Array([
    MAGIC,
    VERSION,
    count,
    shDegree | (fractionalBits << 8) | (antialiased ? 1 << 16 : 0),
  ]);
  const plain = new Blob([header, ...(await Promise.all(arrays.map((spool) => spool.close())))]);

  let done = 0;
  const counting = new TransformStream<Bytes, Bytes>({
    transform(piece, controller) {
      context.progress((done += piece.length) / plain.size);
      controller.enqueue(piece);
    },
  });
  const file = context.spool();
  await plain
    .stream()
    .pipeThrough(counting)
    .pipeThrough(new CompressionStream('gzip'))
    .pipeTo(new WritableStream({ write: (piece: Bytes) => file.add(piece) }));
  return new Blob([await file.close()], { type: 'application/octet-stream' });
}
