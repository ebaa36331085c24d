import type { z } from 'zod';
import { LIGHTS } from '../items/lights/kind.ts';
import { MEASUREMENTS } from '../items/measurements/kind.ts';
import { NOTES } from '../items/notes/kind.ts';
import { SECTIONS } from '../items/sections/kind.ts';
import type { ItemKind } from './item-kind.ts';
import { listOf } from './schema/values.ts';

/** The kinds of item besides objects, groups and saved views, in the Scene list's order. Each key is a list of the document, and a folder of `src/items`. */
export const ITEM_KINDS = { lights: LIGHTS, sections: SECTIONS, measurements: MEASUREMENTS, notes: NOTES };

export type KindName = keyof typeof ITEM_KINDS;

export const KIND_NAMES = Object.keys(ITEM_KINDS) as KindName[];

type ListOf<Kind> = Kind extends ItemKind<infer Value> ? z.ZodType<readonly Value[]> : never;

/** Their lists, as fields of the document's schema. */
export const KIND_FIELDS = Object.fromEntries(
  Object.entries(ITEM_KINDS).map(([name, { schema, most }]) => [name, listOf<{ readonly id: string }>(schema, most)]),
) as { [Name in KindName]: ListOf<(typeof ITEM_KINDS)[Name]> };
