import { LIMITS, nodeSchema, type Scene } from './document.ts';
import type { ItemKind } from './item-kind.ts';
import { ITEM_KINDS, KIND_NAMES, type KindName } from './item-kinds.ts';
import { ofLatestScene } from './latest-scene.ts';
import { DocumentError } from './parse.ts';
import type { Anchor } from './schema/anchor.ts';
import { groupSchema, savedViewSchema } from './schema/organisation.ts';

export type ItemId = string;
export type ListName = 'nodes' | 'groups' | 'savedViews' | KindName;
export type ValueIn<List extends ListName> = Scene[List][number];

/** Anything in the scene that has an id, with the list that holds it. */
export type Item<List extends ListName = ListName> = {
  [Name in List]: { readonly list: Name; readonly value: ValueIn<Name> };
}[List];

export const LISTS: { readonly [List in ListName]: ItemKind<ValueIn<List>> } = {
  nodes: { schema: nodeSchema, noun: 'object', most: LIMITS.nodes, switchKey: 'visible' },
  groups: { schema: groupSchema, noun: 'group', most: LIMITS.itemsOfAKind },
  ...ITEM_KINDS,
  savedViews: { schema: savedViewSchema, noun: 'saved view', most: LIMITS.itemsOfAKind },
};

export const LIST_NAMES = Object.keys(LISTS) as ListName[];

export const kindOfItem = ({ list }: Item): ItemKind<Item['value']> => LISTS[list] as ItemKind<Item['value']>;

export const itemsIn = (scene: Scene, lists: readonly ListName[]): Item[] =>
  lists.flatMap((list) => scene[list].map((value) => ({ list, value }) as Item));

/** Undefined for an item that cannot be switched off. */
export function isSwitchedOn(item: Item): boolean | undefined {
  const { switchKey } = kindOfItem(item);
  return switchKey === undefined ? undefined : Reflect.get(item.value, switchKey);
}

/** The points that an item is pinned to. */
export const anchorsOf = (item: Item): readonly Anchor[] => kindOfItem(item).anchors?.of(item.value) ?? [];

/** Each list of `ITEM_KINDS`, with its items put through `change`. One for which that gives undefined is left out. */
export function mapKinds(scene: Scene, change: (item: Item) => Item['value'] | undefined): Pick<Scene, KindName> {
  const lists = KIND_NAMES.map((list) => [list, itemsIn(scene, [list]).flatMap((item) => change(item) ?? [])]);
  return Object.fromEntries(lists);
}

const itemsById = ofLatestScene(
  (scene) => new Map(itemsIn(scene, LIST_NAMES.toReversed()).map((item) => [item.value.id, item])),
);

export const findItem = (scene: Scene, id: ItemId): Item | undefined => itemsById(scene).get(id);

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

export const nameOf = (item: Item): string =>
  'name' in item.value ? item.value.name : kindOfItem(item).nameOf!(item.value);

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
