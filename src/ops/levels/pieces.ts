/**
 * A scene of any size is read in pieces, twice. The first reading samples each piece, and the second takes from it what
 * lies in one region. Only the pieces that are being read are in memory.
 */
import { naming } from '../../formats/format-error.ts';
import { readPlyHeader } from '../../formats/ply/header.ts';
import { readSogMeta, sogSplatCount, sogTextureNames } from '../../formats/sog/meta.ts';
import { foldCase, folderOf, joinPaths, type AssetFiles } from '../../formats/source.ts';
import { joinStreams } from '../../formats/splat-output/join.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { Provenance } from '../../geometry/models/provenance.ts';
import { subset } from '../../geometry/splats/edit-splats.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import type { ShDegree, SplatBlock, Splats, SplatStream } from '../../geometry/splats/splats.ts';
import { transformSplats } from '../../geometry/splats/transform-splats.ts';
import { openSplatSource, type SplatSource } from '../edit-splats-task.ts';
import { splitAsset } from '../split-asset.ts';

/** A part of a SOG with only its own pictures, or a page of a PLY; and how many splats it has. */
async function measured(part: AssetFiles, isPage?: boolean): Promise<{ asset: AssetFiles; count: number }> {
  const [entry] = part.files;
  if (isPage) return { asset: part, count: (await readPlyHeader(entry.blob)).elements[0].count };
  const meta = await readSogMeta(entry.blob);
  const names = new Set(sogTextureNames(meta).map((name) => foldCase(joinPaths(folderOf(entry.path), name))));
  const own = part.files.filter(({ path }) => names.has(foldCase(path)));
  return { asset: own.length === names.size ? { ...part, files: [entry, ...own] } : part, count: sogSplatCount(meta) };
}

/** The same splats as several sources, if the files can be read in pieces. */
export async function cutIntoPieces(source: SplatSource): Promise<SplatSource[]> {
  const [{ assets, edits, showing }, [asset]] = [source, source.assets];
  const { parts, arePages } =
    assets.length === 1 && !showing ? await splitAsset(asset) : { parts: [], arePages: false };
  if (parts.length < 2) return [source];
  const pieces = await naming(asset.name, () => Promise.all(parts.map((part) => measured(part, arePages))));
  const total = pieces.reduce((sum, { count }) => sum + count, 0);
  let end = 0;
  return pieces.map((piece) => ({
    assets: [piece.asset],
    edits,
    around: [(end += piece.count) - piece.count, total - end],
  }));
}

export interface SurveyTask {
  readonly source: SplatSource;
  /** One splat in so many is sampled. */
  readonly stride: number;
}

export interface SetSurvey extends Pick<SplatStream, 'count' | 'shDegree' | 'antialiased' | 'upAxis'> {
  /** The sampled splats' positions. */
  readonly sample: Float64Array;
  /** Of the centres, one for each block. */
  readonly boxes: readonly bounds.Bounds[];
}

export interface Survey {
  readonly sets: readonly SetSurvey[];
  readonly provenance?: Provenance;
  readonly hasMeshes: boolean;
}

export async function surveyPiece({ source, stride }: SurveyTask): Promise<Survey> {
  const { streams, provenance, hasMeshes } = await openSplatSource(source);
  const [sets, random] = [[] as SetSurvey[], seededRandom(1)];
  for (const { blocks, count, shDegree, antialiased, upAxis } of streams) {
    const [sample, boxes]: [number[], bounds.Bounds[]] = [[], []];
    for await (const { positions, count: length } of blocks) {
      boxes.push(bounds.ofPositions(positions));
      for (let first = 0; first < length; first += stride) {
        const at = 3 * (first + Math.floor(random() * Math.min(stride, length - first)));
        const point = positions.subarray(at, at + 3);
        if (Number.isFinite(Math.fround(point[0] + point[1] + point[2]))) sample.push(...point);
      }
    }
    sets.push({ count, shDegree, antialiased, upAxis, sample: new Float64Array(sample), boxes });
  }
  return { sets, provenance, hasMeshes };
}

export interface GatherTask {
  readonly source: SplatSource;
  /** For each of its sets, to the scene's axes. */
  readonly transforms: readonly Mat4[];
  /** It holds its least corner, and not its greatest. */
  readonly space: bounds.Bounds;
  readonly shDegree: ShDegree;
  readonly antialiased: boolean;
}

async function* within(blocks: SplatStream['blocks'], { min, max }: bounds.Bounds): AsyncGenerator<SplatBlock> {
  for await (const block of blocks) {
    const { positions } = block;
    const holds = (at: number, axis: number): boolean =>
      positions[at + axis] >= min[axis] && positions[at + axis] < max[axis];
    const rows = sequence(block.count).filter((i) => holds(3 * i, 0) && holds(3 * i, 1) && holds(3 * i, 2));
    if (rows.length > 0) yield rows.length === block.count ? block : subset(block, rows);
  }
}

/** The piece's splats in one space, all of the given SH degree and without cores. Those that are not numbers are left out. */
export async function gatherPiece({ source, transforms, space, ...traits }: GatherTask): Promise<Splats[]> {
  const sets: Splats[] = [];
  for (const [index, stream] of (await openSplatSource(source)).streams.entries()) {
    const placed = transformSplats(stream, transforms[index]);
    const keepsPalette = !!placed.shPalette && placed.shDegree === traits.shDegree;
    const run = joinStreams(
      [{ ...placed, blocks: within(placed.blocks, space) }],
      { ...traits, keepsPalette },
      () => undefined,
    );
    const blocks: SplatBlock[] = [];
    for await (const block of run.blocks) blocks.push(keepsPalette ? block : { ...block, shLabels: undefined });
    const count = blocks.reduce((sum, block) => sum + block.count, 0);
    if (count > 0) sets.push(await packSplats({ ...run, count, blocks }));
  }
  return sets;
}
