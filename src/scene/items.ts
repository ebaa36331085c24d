import type { z } from 'zod';
import { MAX_LIGHTS } from '../geometry/looks/light.ts';
import { MAX_SECTIONS } from '../geometry/meshes/section.ts';
import { LIMITS, nodeSchema, type Scene } from './document.ts';
import { ofLatestScene } from './latest-scene.ts';
import { DocumentError } from './parse.ts';
import { measurementSchema, noteSchema, sectionSchema } from './schema/annotations.ts';
import { lightSchema } from './schema/lighting.ts';
import { groupSchema, savedViewSchema } from './schema/organisation.ts';

export type ItemId = string;
export type ListName = 'nodes' | 'groups' | 'lights' | 'sections' | 'notes' | 'measurements' | 'savedViews';
export type ValueIn<List extends ListName> = Scene[List][number];

/** Anything in the scene that has an id, with the list that holds it. */
export type Item<List extends ListName = ListName> = {
  [Name in List]: { readonly list: Name; readonly value: ValueIn<Name> };
}[List];

export const LISTS: { readonly [List in ListName]: { schema: z.ZodType<ValueIn<List>>; noun: string; most: number } } =
  {
    nodes: { schema: nodeSchema, noun: 'object', most: LIMITS.nodes },
    groups: { schema: groupSchema, noun: 'group', most: LIMITS.itemsOfAKind },
    lights: { schema: lightSchema, noun: 'light', most: MAX_LIGHTS },
    sections: { schema: sectionSchema, noun: 'section plane', most: MAX_SECTIONS },
    notes: { schema: noteSchema, noun: 'note', most: LIMITS.itemsOfAKind },
    measurements: { schema: measurementSchema, noun: 'measurement', most: LIMITS.itemsOfAKind },
    savedViews: { schema: savedViewSchema, noun: 'saved view', most: LIMITS.itemsOfAKind },
  };

export const LIST_NAMES = Object.keys(LISTS) as ListName[];

const NOTE_TITLE_LENGTH = 60;

const itemsIn = ofLatestScene((scene) => {
  const all = LIST_NAMES.toReversed().flatMap((list) => scene[list].map((value) => ({ list, value }) as Item));
  return new Map(all.map((item) => [item.value.id, item]));
});

export const findItem = (scene: Scene, id: ItemId): Item | undefined => itemsIn(scene).get(id);

export function itemById(scene: Scene, id: ItemId): Item {
  const item = findItem(scene, id);
  if (!item) throw new DocumentError(`The scene has no object with the id "${id}".`);
  return item;
}

export function findIn<List extends ListName>(
  scene: Scene,
  list: List,
  id: ItemId | undefined,
): ValueIn<List> | undefined {
  const item = id === undefined ? undefined : findItem(scene, id);
  return item?.list === list ? (item.value as ValueIn<List>) : undefined;
}

export function valueIn<List extends ListName>(scene: Scene, list: List, id: ItemId): ValueIn<List> {
  const value = findIn(scene, list, id);
  if (!value) throw new DocumentError(`The scene has no ${LISTS[list].noun} with the id "${id}".`);
  return value;
}

export function nameOf({ list, value }: Item): string {
  if (list === 'notes') return value.text.trim().split('\n')[0].slice(0, NOTE_TITLE_LENGTH) || 'Note';
  if (list === 'measurements') return value.points.length === 2 ? 'Distance' : 'Angle';
  return value.name;
}

/** For the label of an undo step. */
export const describeItems = (scene: Scene, ids: readonly ItemId[]): string =>
  ids.length === 1 ? nameOf(itemById(scene, ids[0])) : `${ids.length} objects`;

/** "Group 3", where 1 and 2 are taken. */
export function numberedName(stem: string, others: readonly { readonly name: string }[]): string {
  const taken = new Set(others.map(({ name }) => name));
  let number = 1;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}
