/** What a file says of where its model comes from: who made it, on what terms, and where on the map it lies. */
import type { Vec3 } from '../maths/vec3.ts';

export const CREDIT_FIELDS = ['title', 'author', 'copyright', 'license', 'source'] as const;
export type CreditField = (typeof CREDIT_FIELDS)[number];

/** The credit of one source. */
export interface Credit extends Readonly<Partial<Record<CreditField, string>>> {
  /** Further entries of a glTF's `asset.extras` that concern rights, as they were written. */
  readonly extras?: Readonly<Record<string, unknown>>;
  /** The packet of KHR_xmp_json_ld that describes a glTF as a whole. */
  readonly xmp?: Readonly<Record<string, unknown>>;
}

export interface Georeference {
  /** A position in the file plus this is a position on the map. */
  readonly offset: Vec3;
  /** The EPSG code of the map's coordinate system. */
  readonly epsg?: string;
  /** The comments that said so, since the programs that need them each know only their own spelling. */
  readonly comments: readonly string[];
}

export interface Provenance {
  readonly credits: readonly Credit[];
  readonly georeference?: Georeference;
}

/** Returns undefined if there is nothing to say. Empty and repeated credits are left out. */
export function provenanceOf(credits: readonly Credit[], georeference?: Georeference): Provenance | undefined {
  const distinct = new Map(credits.map((credit) => [JSON.stringify(credit), credit]));
  distinct.delete('{}');
  return distinct.size > 0 || georeference ? { credits: [...distinct.values()], georeference } : undefined;
}

/** A micrometre on a map in metres, which is far above the rounding of doubles there. */
const SAME_PLACE = 1e-6;

export const isSameOffset = (a: Vec3, b: Vec3): boolean =>
  a.every((value, axis) => Math.abs(value - b[axis]) < SAME_PLACE);

export const isOnSameMap = (a: Georeference, b: Georeference): boolean => !a.epsg || !b.epsg || a.epsg === b.epsg;

/** Of models that become one, each in its own coordinates. A georeference remains only if none contradicts it. */
export function joinProvenance(all: readonly (Provenance | undefined)[]): Provenance | undefined {
  const places = all.flatMap((each) => each?.georeference ?? []);
  const agree = places.every((place) => isOnSameMap(place, places[0]) && isSameOffset(place.offset, places[0].offset));
  return provenanceOf(
    all.flatMap((each) => each?.credits ?? []),
    agree ? places[0] : undefined,
  );
}

/** Of models that have been brought into the coordinates of the first, whose place on the map is then theirs. */
export const provenanceInFirst = (all: readonly (Provenance | undefined)[]): Provenance | undefined =>
  provenanceOf(
    all.flatMap((each) => each?.credits ?? []),
    all[0]?.georeference,
  );
