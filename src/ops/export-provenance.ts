/** What an export keeps of its sources' credits and of their place on the map. */
import { creditLine } from '../formats/provenance/credit-text.ts';
import { stamp } from '../formats/provenance/stamp.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import {
  isOnSameMap,
  joinProvenance,
  provenanceOf,
  type Credit,
  type Georeference,
  type Provenance,
} from '../geometry/models/provenance.ts';
import type { SplatStream } from '../geometry/splats/splats.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { ExportFormat } from './export-formats.ts';

export interface SourceObject {
  readonly model: { readonly provenance?: Provenance };
  readonly transform: mat4.Mat4;
  readonly streams: readonly Pick<SplatStream, 'upAxis'>[];
}

interface Options {
  /** The transforms are those of a scene, which has settled where the objects stand. */
  readonly upright?: boolean;
  readonly warn?: (message: string) => void;
}

const WITHOUT_CREDITS: readonly ExportFormat[] = ['spz', 'splat'];
const WITH_OFFSET: readonly ExportFormat[] = ['ply', 'compressed.ply', 'obj'];
/** What is left of a turn and its inverse. */
const ROUNDING = 1e-12;

const placeOf = ({ model }: SourceObject): Georeference | undefined => model.provenance?.georeference;

/** Moves objects with different offsets into the coordinates of the first, so that the tiles of a survey meet. */
export function aligned<T extends SourceObject>(objects: readonly T[]): readonly T[] {
  const first = objects.map(placeOf).find(Boolean);
  return objects.map((object) => {
    const place = placeOf(object);
    if (!first || !place || !isOnSameMap(place, first)) return object;
    const shift = mat4.translation(vec3.subtract(place.offset, first.offset));
    return { ...object, transform: mat4.multiply(object.transform, shift) };
  });
}

/** The georeference that leaves moved geometry at its place on the map. No offset can make up for a turn or a scale. */
function afterTransform(place: Georeference, transform: mat4.Mat4): Georeference | undefined {
  const onlyMoves = transform.every((value, at) => at >= 12 || Math.abs(value - mat4.IDENTITY[at]) < ROUNDING);
  return onlyMoves ? { ...place, offset: vec3.subtract(place.offset, mat4.column(transform, 3)) } : undefined;
}

/** Warns of a map offset that the file cannot keep. */
export function writtenPlace(
  objects: readonly SourceObject[],
  format: ExportFormat,
  fileFromPlaced: mat4.Mat4,
  warn: Options['warn'],
): Georeference | undefined {
  const placed = objects.filter(placeOf);
  if (placed.length === 0) return undefined;
  const moved = placed.map((each) => afterTransform(placeOf(each)!, mat4.multiply(fileFromPlaced, each.transform)));
  // Splats with different up axes are turned when they are joined.
  const upAxes = new Set(objects.flatMap(({ streams }) => streams.map(({ upAxis = '-y' }) => upAxis)));
  const joint =
    moved.every(Boolean) && upAxes.size <= 1
      ? joinProvenance(moved.map((georeference) => ({ credits: [], georeference })))?.georeference
      : undefined;
  // A glTF of splats has other axes than their PLY.
  const hasPlace = WITH_OFFSET.includes(format) || (format === 'glb' && objects.every((each) => !each.streams.length));
  if (joint && hasPlace) return joint;
  const { offset, epsg } = joint ?? placeOf(placed[0])!;
  if (!epsg && placed.every((each) => !placeOf(each)!.offset.some(Boolean))) return undefined;
  const cause = joint ? 'this file has no place for it' : 'it does not hold for the coordinates that were written';
  warn?.(`The map offset ${offset.join(' ')} was left out, since ${cause}. A PLY in its own coordinates keeps it.`);
  return undefined;
}

/**
 * Has `write` make the file, and stamps it with the objects' provenance. `write` is given the credits for the formats
 * that cannot be stamped. `fileFromPlaced` is what it applies after the objects' own transforms.
 */
export async function exportWithProvenance<T extends SourceObject>(
  given: readonly T[],
  format: ExportFormat,
  { upright, warn, fileFromPlaced = mat4.IDENTITY }: Options & { readonly fileFromPlaced?: mat4.Mat4 },
  write: (objects: readonly T[], credits: readonly Credit[]) => Promise<Blob>,
): Promise<Blob> {
  const objects = upright ? given : aligned(given);
  const credits = joinProvenance(objects.map(({ model }) => model.provenance))?.credits ?? [];
  const file = await write(objects, credits);
  const line = creditLine(credits);
  if (line && WITHOUT_CREDITS.includes(format))
    warn?.(`A .${format} file has no place for a credit. Pass this on with it: ${line}`);
  return stamp(file, format, provenanceOf(credits, writtenPlace(objects, format, fileFromPlaced, warn)));
}
