/** SuperSplat's compressed PLY: four words per splat, quantised within the bounds of its chunk of 256. */
import { SH_DC, type SplatBlock, type SplatStream } from '../../geometry/splats.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_SPLATS } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { byteTable, emptyBlock, setSmallestThree } from '../splat-blocks.ts';
import { PlyBody } from './body.ts';
import { elementOf, propertyOf, requireProperties, type PlyElement, type PlyHeader } from './header.ts';
import { readColumns, type Rows } from './rows.ts';
import { isAntialiased, shLayout } from './splats.ts';

export const SPLATS_PER_CHUNK = 256;
export const WORDS = ['packed_position', 'packed_rotation', 'packed_scale', 'packed_color'];
const RANGES = ['x', 'y', 'z', 'scale_x', 'scale_y', 'scale_z', 'r', 'g', 'b'].flatMap((name) => [
  `min_${name}`,
  `max_${name}`,
]);
/** Where each group of three ranges starts. */
const [POSITION, SCALE, COLOR] = [0, 6, 12];
/** A byte stands for the middle of its step, except at the two ends. */
const SH_VALUE = byteTable((byte) => 8 * ((byte === 0 || byte === 255 ? byte / 255 : (byte + 0.5) / 256) - 0.5));

export const isCompressedSplatElement = (vertex: PlyElement): boolean => propertyOf(vertex, WORDS[0]) !== undefined;

async function readRanges(body: PlyBody, chunk: PlyElement): Promise<Float64Array> {
  const hasColors = propertyOf(chunk, RANGES[COLOR]) !== undefined;
  requireProperties(chunk, hasColors ? RANGES : RANGES.slice(0, COLOR));
  // Early files have no colour ranges, and mean 0 to 1.
  const ranges = Float64Array.from({ length: chunk.count * RANGES.length }, (_, i) => i % 2);
  let done = 0;
  for await (const rows of body.rows(chunk)) {
    readColumns(rows, RANGES, ranges, done * RANGES.length);
    done += rows.count;
  }
  return ranges;
}

function unpack(rows: Rows, first: number, ranges: Float64Array): SplatBlock {
  const words = readColumns(rows, WORDS, new Uint32Array(4 * rows.count));
  const { positions, logScales, rotations, opacities, dc } = emptyBlock(rows.count, 0);
  const within = (at: number, share: number): number => ranges[at] + (ranges[at + 1] - ranges[at]) * share;
  const unpack111011 = (word: number, range: number, target: Float32Array | Float64Array, at: number): void => {
    target[at] = within(range, (word >>> 21) / 2047);
    target[at + 1] = within(range + 2, ((word >>> 11) & 1023) / 1023);
    target[at + 2] = within(range + 4, (word & 2047) / 2047);
  };
  const component = (bits: number): number => ((bits & 1023) / 1023 - 0.5) * Math.SQRT2;
  for (let i = 0; i < rows.count; i++) {
    const chunk = Math.floor((first + i) / SPLATS_PER_CHUNK) * RANGES.length;
    const rotation = words[4 * i + 1];
    const color = words[4 * i + 3];
    unpack111011(words[4 * i], chunk + POSITION, positions, 3 * i);
    unpack111011(words[4 * i + 2], chunk + SCALE, logScales, 3 * i);
    setSmallestThree(
      rotations,
      i,
      rotation >>> 30,
      component(rotation >>> 20),
      component(rotation >>> 10),
      component(rotation),
    );
    for (let channel = 0; channel < 3; channel++) {
      dc[3 * i + channel] =
        (within(chunk + COLOR + 2 * channel, ((color >>> (24 - 8 * channel)) & 255) / 255) - 0.5) / SH_DC;
    }
    opacities[i] = (color & 255) / 255;
  }
  return { count: rows.count, positions, logScales, rotations, opacities, dc };
}

/** Hands out SH values in runs of any length. They lie after all the splats, and are read alongside them. */
function shReader(source: AsyncGenerator<Rows>, names: readonly string[]): (splats: number) => Promise<Float32Array> {
  let [bytes, at] = [new Uint8Array(0), 0];
  return async (splats) => {
    const values = new Float32Array(splats * names.length);
    for (let to = 0; to < values.length;) {
      if (at === bytes.length) {
        const rows = (await source.next()).value as Rows;
        [bytes, at] = [readColumns(rows, names, new Uint8Array(rows.count * names.length)), 0];
      }
      while (to < values.length && at < bytes.length) values[to++] = SH_VALUE[bytes[at++]];
    }
    return values;
  };
}

export function readCompressedPly(
  blob: Blob,
  header: PlyHeader,
  vertex: PlyElement,
  context: ReadContext,
): SplatStream {
  checkCount(vertex.count, MAX_SPLATS, 'splats');
  requireProperties(vertex, WORDS);
  const chunk = elementOf(header, 'chunk') ?? refuse('it is a compressed PLY without chunks');
  if (chunk.count * SPLATS_PER_CHUNK < vertex.count) refuse(`its ${chunk.count} chunks are too few for its splats`);
  const sh = elementOf(header, 'sh');
  if (sh && sh.count < vertex.count) refuse('it has spherical harmonics for only some of its splats');
  const { shDegree, names } = shLayout(sh, context);

  async function* blocks(): AsyncGenerator<SplatBlock> {
    const ranges = await readRanges(new PlyBody(blob, header), chunk);
    const readSh = sh && shReader(new PlyBody(blob, header).rows(sh), names);
    let done = 0;
    for await (const rows of new PlyBody(blob, header).rows(vertex)) {
      context.progress(done / vertex.count);
      yield { ...unpack(rows, done, ranges), sh: await readSh?.(rows.count) };
      done += rows.count;
    }
  }
  return { count: vertex.count, shDegree, antialiased: isAntialiased(header), blocks: blocks() };
}
