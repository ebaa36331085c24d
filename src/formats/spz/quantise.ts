/** The quantiser of an SPZ on the CPU. `shaders/quantise/spz.wesl` is its twin. */
import { SPZ_COLOR_SCALE, type SpzQuantiser } from '../../geometry/splats/quantiser.ts';
import { shValueCount, type SplatBlock } from '../../geometry/splats/splats.ts';
import { CHUNK_BYTES, readBytes, type Bytes } from '../bytes/read.ts';
import { DEFLATE_PIECE_BYTES } from '../deflate/join.ts';
import { PlacesQuantiser } from '../splat-output/strays.ts';
import { joined } from '../splat-output/table.ts';
import { largestComponent, quantized, type SplatRun, type WriteContext } from '../splat-output/writer.ts';

/**
 * Two bits name the largest of x, y, z, w, and the others have a sign and nine bits each. Half a turn about a splat's own x
 * comes first, and leaves it as it is. After the half turn of the scene, that gives the numbers that Niantic's library
 * writes, and a reader that turns them back gets the original ones.
 */
function rotationWords(rotations: Float32Array): Bytes {
  const [words, turned] = [new Uint32Array(rotations.length / 4), new Float32Array(4)];
  for (let at = 0; at < rotations.length; at += 4) {
    turned[0] = rotations[at + 1];
    turned[1] = -rotations[at];
    turned[2] = -rotations[at + 3];
    turned[3] = rotations[at + 2];
    const largest = largestComponent(turned, 0);
    const sign = turned[largest] < 0 ? -1 : 1;
    let word = (largest + 3) & 3;
    for (let i = 1; i <= 4; i++) {
      const value = sign * turned[i & 3];
      if ((i & 3) !== largest)
        word = (word << 10) | (value < 0 ? 512 : 0) | quantized(Math.abs(value) * Math.SQRT2 * 511, 511);
    }
    words[at >> 2] = word;
  }
  return new Uint8Array(words.buffer);
}

function bytesOf(values: Float32Array, factor: number, offset: number): Bytes {
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = quantized(values[i] * factor + offset, 255);
  return bytes;
}

/** Five bits in the first degree and four after, which gzip then saves; but a row that came from an SPZ keeps the bits it had. */
function shBytes(sh: Float32Array, width: number): Bytes {
  const bytes = new Uint8Array(sh.length);
  for (let row = 0; row < sh.length; row += width) {
    let areBytes = true;
    for (let at = row; at < row + width && areBytes; at++)
      areBytes = Math.abs(128 * sh[at] - Math.floor(128 * sh[at] + 0.5)) < 1e-4;
    for (let i = 0; i < width; i++) {
      const step = areBytes ? 1 : i < 9 ? 8 : 16;
      bytes[row + i] = quantized(step * Math.floor((128 * sh[row + i] + 128) / step + 0.5), 255);
    }
  }
  return bytes;
}

function fixedPoint(positions: SplatBlock['positions'], fractionalBits: number): Bytes {
  const [bytes, factor] = [new Uint8Array(3 * positions.length), 2 ** fractionalBits];
  for (let i = 0, at = 0; i < positions.length; i++, at += 3) {
    const value = Math.floor(positions[i] * factor + 0.5) | 0;
    bytes[at] = value;
    bytes[at + 1] = value >> 8;
    bytes[at + 2] = value >> 16;
  }
  return bytes;
}

/** Each gives a piece's worth of bytes. */
function* partsOf<Values extends SplatBlock['positions']>(values: Values, bytesPerValue: number): Generator<Values> {
  const length = Math.floor(DEFLATE_PIECE_BYTES / bytesPerValue);
  for (let at = 0; at < values.length; at += length) yield values.subarray(at, at + length) as Values;
}

async function* chunksOf(blob: Blob): AsyncGenerator<Bytes> {
  for (let at = 0; at < blob.size; at += CHUNK_BYTES) yield readBytes(blob, at, CHUNK_BYTES);
}

/** It holds only positions and sizes, which depend on the strays. The other columns are spooled as bytes. */
export async function spzQuantiser({ shDegree, blocks }: SplatRun, context: WriteContext): Promise<SpzQuantiser> {
  const spools = Array.from({ length: 4 }, () => context.spool());
  const positions: SplatBlock['positions'][] = [];
  const logScales: Float32Array[] = [];
  for await (const block of blocks) {
    positions.push(block.positions);
    logScales.push(block.logScales);
    const columns = [
      bytesOf(block.opacities, 255, 0),
      bytesOf(block.dc, 255 * SPZ_COLOR_SCALE, 127.5),
      rotationWords(block.rotations),
      shBytes(block.sh!, shValueCount(shDegree)),
    ];
    for (const [i, bytes] of columns.entries()) await spools[i].add(bytes);
  }
  const places = { positions: joined(positions), logScales: joined(logScales) };
  const [opacities, colors, rotations, sh] = await Promise.all(spools.map((spool) => spool.close()));
  async function* columns(fractionalBits: number): AsyncGenerator<Bytes> {
    // A part is compressed while the next is worked out.
    for (const part of partsOf(places.positions, 3)) yield fixedPoint(part, fractionalBits);
    for (const blob of [opacities, colors]) yield* chunksOf(blob);
    for (const part of partsOf(places.logScales, 1)) yield bytesOf(part, 16, 160);
    for (const blob of [rotations, sh]) yield* chunksOf(blob);
  }
  return Object.assign(new PlacesQuantiser(places), { columns });
}
