/** One part of a picture: a PNG of the rows of tiles that it touches, which records its tiles. See docs/reference/stored-formats.md. */
import { z } from 'zod';
import { MAX_PICTURE_SIDE_PX, TILE_PX } from '../../geometry/pictures/raster-image.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { checkShape, readJson } from '../bytes/json.ts';
import { FormatError, naming, refuse } from '../format-error.ts';
import type { Team } from '../team/team.ts';
import { openPng, type PngFile } from './read-rows.ts';
import { writePngBands } from './write.ts';

const KEYWORD = 'Tessera part';
const VERSION = 1;

const side = z.number().int().min(1).max(MAX_PICTURE_SIDE_PX);
const tile = z.number().int().nonnegative();
const recordSchema = z.object({
  /** Of the whole picture. */
  width: side,
  height: side,
  /** Its tiles, counted by rows, up to but without `end`. */
  first: tile,
  end: tile,
  /** The same for all parts of one picture. */
  picture: z.string().max(64),
  /** Whether the whole picture has an alpha channel. */
  transparent: z.boolean(),
});

export type PartRecord = z.infer<typeof recordSchema>;

interface Part extends PartRecord {
  readonly path: string;
  readonly png: PngFile;
}

const columnsOf = ({ width }: PartRecord): number => Math.ceil(width / TILE_PX);
const tilesOf = (record: PartRecord): number => columnsOf(record) * Math.ceil(record.height / TILE_PX);

/** A part without tiles has one transparent row, since a PNG cannot have none. */
function heightOf(record: PartRecord): number {
  const { first, end, height } = record;
  const top = TILE_PX * Math.floor(first / columnsOf(record));
  return first === end ? 1 : Math.min(height, TILE_PX * Math.ceil(end / columnsOf(record))) - top;
}

export function writePart(
  record: PartRecord,
  bands: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  team?: Team,
): Promise<Blob> {
  const text = { [KEYWORD]: JSON.stringify({ version: VERSION, ...record }) };
  const header = { width: record.width, height: heightOf(record), hasAlpha: true, text };
  return writePngBands(header, record.first === record.end ? [new Uint8Array(4 * record.width)] : bands, team);
}

async function openPart({ path, blob }: SourceFile): Promise<Part> {
  const png = await openPng(blob);
  const text = png.text.get(KEYWORD) ?? refuse('it records no tiles, so it was not made by "render --part"');
  const json = await readJson(new Blob([text]));
  const { version } = checkShape(json, z.object({ version: z.number() }), 'a part');
  if (version !== VERSION) refuse(`it is a part of version ${version}, and this Tessera reads version ${VERSION}`);
  const record = checkShape(json, recordSchema, 'a part');
  const fits = record.first <= record.end && record.end <= tilesOf(record);
  if (!fits || png.width !== record.width || png.height !== heightOf(record)) {
    refuse('its size is not that of the tiles it records');
  }
  return { ...record, path, png };
}

function checkBelongTogether(parts: readonly Part[]): void {
  const [lead] = parts;
  for (const { path, width, height, picture } of parts) {
    if (width !== lead.width || height !== lead.height) {
      throw new FormatError(
        path,
        `it is part of a ${width} x ${height} picture, and ${lead.path} of a ${lead.width} x ${lead.height} one`,
      );
    }
    if (picture !== lead.picture) {
      throw new FormatError(path, `it was drawn from other files, or with other options, than ${lead.path}`);
    }
  }
}

/** `parts` are in the order of their first tiles. */
function checkNoGap(parts: readonly Part[]): void {
  const refuseGap = (path: string, place: string, first: number, end: number): never => {
    const tiles = `tiles ${first} to ${end - 1} of ${tilesOf(parts[0])}`;
    throw new FormatError(path, `there is a gap ${place} it: ${tiles} are missing from the parts`);
  };
  let furthest: Part | undefined;
  for (const part of parts) {
    if (part.first > (furthest?.end ?? 0)) refuseGap(part.path, 'before', furthest?.end ?? 0, part.first);
    if (part.end >= (furthest?.end ?? 0)) furthest = part;
  }
  if (furthest!.end < tilesOf(parts[0])) refuseGap(furthest!.path, 'after', furthest!.end, tilesOf(parts[0]));
}

/** A row of tiles at a time, each tile scattered from a part that holds it. */
async function* mergedBands(parts: readonly Part[]): AsyncGenerator<Uint8Array> {
  const [{ width, height }, columns] = [parts[0], columnsOf(parts[0])];
  const readers: ReturnType<PngFile['rows']>[] = [];
  for (let top = 0, firstTile = 0; top < height; top += TILE_PX, firstTile += columns) {
    const band = new Uint8Array(4 * width * Math.min(TILE_PX, height - top));
    for (const [index, { path, png, first, end }] of parts.entries()) {
      const [from, to] = [first, end].map((at) => 4 * Math.max(0, Math.min(width, TILE_PX * (at - firstTile))));
      if (from === to) continue;
      await naming(path, async () => {
        for (let at = 0; at < band.length; at += 4 * width) {
          const { value: row } = await (readers[index] ??= png.rows()).next();
          band.set((row as Uint8Array).subarray(from, to), at + from);
        }
      });
    }
    yield band;
  }
}

/** Parts may come in any order, and overlap. Throws a FormatError for a gap, or for a part of another picture. */
export async function mergeParts(files: readonly SourceFile[], team?: Team): Promise<Blob> {
  const parts: Part[] = [];
  for (const file of files) parts.push(await naming(file.path, () => openPart(file)));
  checkBelongTogether(parts);
  parts.sort((a, b) => a.first - b.first);
  checkNoGap(parts);
  const { width, height, transparent } = parts[0];
  return writePngBands({ width, height, hasAlpha: transparent }, mergedBands(parts), team);
}
