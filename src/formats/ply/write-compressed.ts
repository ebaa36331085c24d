import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { subset } from '../../geometry/splats/edit-splats.ts';
import { shValueCount, type SplatBlock } from '../../geometry/splats/splats.ts';
import { spatialOrder } from '../splat-output/spatial-order.ts';
import { collectTable } from '../splat-output/table.ts';
import { quantized, warnOfCoarseness, type SplatRun, type WriteContext } from '../splat-output/writer.ts';
import { inOrder, type Team } from '../team/team.ts';
import { fillerComment, SPLATS_PER_CHUNK, WORDS } from './compressed-splats.ts';
import { RANGES, type Region } from './pack-chunks.ts';
import { numbered, traitComments } from './splats.ts';
import { binaryPlyHeader } from './write-header.ts';

/** The scene is cut into regions of this many splats, which a team orders and packs side by side. */
export const SPLATS_PER_REGION = 256 * SPLATS_PER_CHUNK;

export const hireForCompressedPly = (team: Team, count: number): Team => team.hire(count / SPLATS_PER_REGION);

/** In the file's order: all of red, then green, then blue. */
function shBytes({ sh }: SplatBlock, width: number): Uint8Array {
  const bytes = new Uint8Array(sh!.length);
  for (let row = 0, to = 0; row < bytes.length; row += width)
    for (let channel = 0; channel < 3; channel++)
      for (let from = row + channel; from < row + width; from += 3)
        bytes[to++] = quantized(32 * sh![from] + 127.5, 255);
  return bytes;
}

/** SuperSplat's compressed PLY: 16 bytes a splat, and one for each SH value. */
export async function writeCompressedPly(run: SplatRun, context: WriteContext): Promise<Blob> {
  const width = shValueCount(run.shDegree);
  const { extra, ...table } = await collectTable(run, (block) => shBytes(block, width));
  warnOfCoarseness(bounds.ofPositions(table.positions), context);
  const order = spatialOrder(table.positions, SPLATS_PER_REGION, (share) => context.progress(0.4 * share));
  function* regions(): Generator<Region> {
    for (let first = 0; first < order.length; first += SPLATS_PER_REGION) {
      const splats = order.subarray(first, first + SPLATS_PER_REGION);
      const isLast = first + splats.length === order.length;
      yield { splats: subset(table, splats), sh: gather(extra, width, splats), isLast };
    }
  }
  const spools = [context.spool(), context.spool(), context.spool()];
  let count = 0;
  for await (const { ranges, words, sh } of inOrder(context.team, 'plyChunks', regions())) {
    for (const [index, { buffer }] of [ranges, words, sh].entries()) await spools[index].add(new Uint8Array(buffer));
    count += words.length / WORDS.length;
    context.progress(0.4 + 0.6 * Math.min(1, count / table.count));
  }
  const elements = [
    { name: 'chunk', count: Math.ceil(count / SPLATS_PER_CHUNK), properties: RANGES.map((name) => `float ${name}`) },
    { name: 'vertex', count, properties: WORDS.map((name) => `uint ${name}`) },
    { name: 'sh', count, properties: numbered('f_rest', width).map((name) => `uchar ${name}`) },
  ];
  const header = binaryPlyHeader(
    elements.filter(({ properties }) => properties.length > 0),
    [...traitComments(run), ...(count > table.count ? [fillerComment(count - table.count, count)] : [])],
  );
  const bodies = await Promise.all(spools.map((spool) => spool.close()));
  return new Blob([header, ...bodies], { type: 'application/octet-stream' });
}
