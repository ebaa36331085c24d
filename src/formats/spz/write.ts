/** SPZ version 3, which every reader of the format knows. */
import * as bounds from '../../geometry/maths/bounds.ts';
import { shValueCount, type SplatBlock } from '../../geometry/splats/splats.ts';
import type { Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { bulkOfAll, pullInStrays, type Places } from '../splat-output/strays.ts';
import { joined } from '../splat-output/table.ts';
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
/** A scene counts as no larger than this, whatever strays it has. */
const BULK_RADII = 16;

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

function bytesOf(values: Float32Array, factor: number, offset: number): Bytes {
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = quantized(values[i] * factor + offset, 255);
  return bytes;
}

/**
 * Opacities, colours, rotations and SH. SH keep five bits in the first degree and four after, which gzip then saves;
 * but those that came from an SPZ keep the bits they had.
 */
function encode({ count, opacities, dc, rotations, sh }: SplatBlock, width: number): Bytes[] {
  const areBytes = sh!.every((value) => Math.abs(128 * value - Math.round(128 * value)) < 1e-4);
  const turned = ownHalfTurn(rotations);
  const words = new Uint32Array(count).map((_, i) => packRotation(turned, 4 * i));
  const harmonics = new Uint8Array(count * width);
  for (let i = 0; i < harmonics.length; i++) {
    const step = areBytes ? 1 : i % width < 9 ? 8 : 16;
    harmonics[i] = quantized(step * Math.round((128 * sh![i] + 128) / step), 255);
  }
  return [bytesOf(opacities, 255, 0), bytesOf(dc, 255 * COLOR_SCALE, 127.5), new Uint8Array(words.buffer), harmonics];
}

const mostFractionalBits = (box: bounds.Bounds): number => Math.floor(Math.log2(LARGEST_COORDINATE / farthestOf(box)));

/** Fewer than usual where the scene would not fit, and more for one that is smaller than a unit. It may move strays. */
function chooseFractionalBits(places: Places, context: WriteContext): number {
  const bulk = bulkOfAll(places);
  const box = pullInStrays(places, bulk, (each) => 2 ** -Math.min(23, mostFractionalBits(each)), context);
  if (mostFractionalBits(box) < 0) refuse('it reaches too far from the origin for an SPZ; export a PLY');
  const size = Math.min(bounds.longestSide(box), BULK_RADII * bulk.radius);
  const wanted = USUAL_FRACTIONAL_BITS + Math.max(0, -Math.floor(Math.log2(size)));
  const bits = Math.min(wanted, 23, mostFractionalBits(box));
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
  const spools = Array.from({ length: 4 }, () => context.spool());
  const positions: SplatBlock['positions'][] = [];
  const logScales: Float32Array[] = [];
  for await (const block of blocks) {
    positions.push(block.positions);
    logScales.push(block.logScales);
    for (const [i, bytes] of encode(block, shValueCount(shDegree)).entries()) await spools[i].add(bytes);
  }
  const places = { positions: joined(positions), logScales: joined(logScales) };
  const [count, fractionalBits] = [places.positions.length / 3, chooseFractionalBits(places, context)];
  const header = new Uint32Array([
    MAGIC,
    VERSION,
    count,
    shDegree | (fractionalBits << 8) | (antialiased ? 1 << 16 : 0),
  ]);
  const [opacities, colors, rotations, sh] = await Promise.all(spools.map((spool) => spool.close()));
  const [centers, scales] = [fixedPoint(places.positions, fractionalBits), bytesOf(places.logScales, 16, 160)];
  const plain = new Blob([header, centers, opacities, colors, scales, rotations, sh]);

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
