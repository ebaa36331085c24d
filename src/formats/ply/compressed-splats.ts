/** SuperSplat's compressed PLY: four words per splat, quantised within the bounds of its chunk of 256. */
import { subset } from '../../geometry/splats/edit-splats.ts';
import { SH_DC, type SplatBlock, type SplatStream } from '../../geometry/splats/splats.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_SPLATS } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { byteTable, emptyBlock, setSmallestThree } from '../splat-blocks.ts';
import { PlyBody } from './body.ts';
import { elementOf, propertyOf, requireProperties, type PlyElement, type PlyHeader } from './header.ts';
import { readColumns, type Rows } from './rows.ts';
import { shLayout, traitsOf } from './splats.ts';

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

/** The words of a transparent splat that only fills a place; see `chunk-order.ts`. Its rotation is the identity. */
export const FILLER_WORDS = [0, (512 << 20) | (512 << 10) | 512, 0, 0];

export const fillerComment = (fillers: number, places: number): string =>
  `Transparent fillers: ${fillers} of ${places}`;

/** Another program may keep the comment and change the splats, so it counts only while their number is the same. */
function fillerCount({ comments }: PlyHeader, places: number): number {
  const [, fillers, stated] =
    comments.map((comment) => /^Transparent fillers: (\d+) of (\d+)$/.exec(comment)).find(Boolean) ?? [];
  return Number(stated) === places ? Math.min(places, Number(fillers)) : 0;
}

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

function unpack(words: Uint32Array, first: number, ranges: Float64Array): SplatBlock {
  const count = words.length / 4;
  const { positions, logScales, rotations, opacities, dc } = emptyBlock(count, 0);
  const within = (at: number, share: number): number => ranges[at] + (ranges[at + 1] - ranges[at]) * share;
  const unpack111011 = (word: number, range: number, target: Float32Array | Float64Array, at: number): void => {
    target[at] = within(range, (word >>> 21) / 2047);
    target[at + 1] = within(range + 2, ((word >>> 11) & 1023) / 1023);
    target[at + 2] = within(range + 4, (word & 2047) / 2047);
  };
  const component = (bits: number): number => ((bits & 1023) / 1023 - 0.5) * Math.SQRT2;
  for (let i = 0; i < count; i++) {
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
  return { count, positions, logScales, rotations, opacities, dc };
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
  const fillers = fillerCount(header, vertex.count);

  async function* blocks(): AsyncGenerator<SplatBlock> {
    const ranges = await readRanges(new PlyBody(blob, header), chunk);
    const readSh = sh && shReader(new PlyBody(blob, header).rows(sh), names);
    let [done, fillersLeft] = [0, fillers];
    for await (const rows of new PlyBody(blob, header).rows(vertex)) {
      context.progress(done / vertex.count);
      const words = readColumns(rows, WORDS, new Uint32Array(4 * rows.count));
      const block = { ...unpack(words, done, ranges), sh: await readSh?.(rows.count) };
      const isFiller = (row: number): boolean => FILLER_WORDS.every((word, at) => word === words[4 * row + at]);
      yield fillersLeft > 0
        ? subset(
            block,
            [...block.opacities.keys()].filter((row) => !(isFiller(row) && fillersLeft-- > 0)),
          )
        : block;
      done += rows.count;
    }
    if (fillersLeft > 0) refuse('it has fewer transparent fillers than its header says');
  }
  return { count: vertex.count - fillers, shDegree, ...traitsOf(header), blocks: blocks() };
}
