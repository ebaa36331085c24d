import type { Scene, SceneNode } from './document.ts';
import { KIND_NAMES } from './item-kinds.ts';
import { findIn, isSwitchedOn, itemsIn, type Item, type ItemId } from './items.ts';
import { ofLatestScene } from './latest-scene.ts';

export const MAX_GROUP_DEPTH = 32;

/** A line of the Scene list. */
export interface OutlineRow {
  readonly id: ItemId;
  readonly item: Item;
  /** The groups around it, from the outermost. */
  readonly within: readonly ItemId[];
}

type Member = Item<'nodes' | 'groups'>;

/** A group stands where its first object would, and an empty one after the rest. */
function membersInOrder(scene: Scene): Set<Member['value']> {
  const members = new Set<Member['value']>();
  for (const start of [...scene.nodes, ...scene.groups]) {
    let member: Member['value'] | undefined = start;
    for (; member && !members.has(member); member = findIn(scene, 'groups', member.group)) members.add(member);
  }
  return members;
}

function layOut(scene: Scene): OutlineRow[] {
  const byGroup = new Map<ItemId | undefined, Member['value'][]>([[undefined, []]]);
  for (const { id } of scene.groups) byGroup.set(id, []);
  for (const member of membersInOrder(scene)) (byGroup.get(member.group) ?? byGroup.get(undefined))?.push(member);
  const rows = new Map<Member['value'], OutlineRow>();
  const visit = (value: Member['value'], within: readonly ItemId[]): void => {
    if (rows.has(value) || within.length > MAX_GROUP_DEPTH) return;
    const item: Member = 'asset' in value ? { list: 'nodes', value } : { list: 'groups', value };
    rows.set(value, { id: value.id, item, within });
    for (const child of byGroup.get(value.id) ?? []) visit(child, [...within, value.id]);
  };
  // A link may hold groups that contain one another, or nest too deep. Their members are listed at the top level.
  for (const value of [...(byGroup.get(undefined) ?? []), ...scene.groups, ...scene.nodes]) visit(value, []);
  const others = itemsIn(scene, KIND_NAMES).map((item): OutlineRow => ({ id: item.value.id, item, within: [] }));
  return [...rows.values(), ...others];
}

/** Objects and groups, depth first; then the other kinds of item. */
export const outlineOf: (scene: Scene) => readonly OutlineRow[] = ofLatestScene(layOut);

/** These rows, and all that their groups hold. */
export function rowsUnder(scene: Scene, ids: readonly ItemId[]): OutlineRow[] {
  const wanted = new Set(ids);
  return outlineOf(scene).filter(({ id, within }) => wanted.has(id) || within.some((group) => wanted.has(group)));
}

/** These rows, without those that lie in another of them. */
export function outermostRows(scene: Scene, ids: readonly ItemId[]): OutlineRow[] {
  const wanted = new Set(ids);
  return outlineOf(scene).filter(({ id, within }) => wanted.has(id) && !within.some((group) => wanted.has(group)));
}

export const nodesUnder = (scene: Scene, ids: readonly ItemId[]): SceneNode[] =>
  rowsUnder(scene, ids).flatMap(({ item }) => (item.list === 'nodes' ? item.value : []));

/** Nothing for what cannot be hidden. A group is shown if any of its objects is. */
export function isShown(scene: Scene, item: Item): boolean | undefined {
  if (item.list !== 'groups') return isSwitchedOn(item);
  const nodes = nodesUnder(scene, [item.value.id]);
  return nodes.length > 0 ? nodes.some(({ visible }) => visible) : undefined;
}

/** Nothing for what cannot be locked. A group is locked if all of its objects are. */
export function isLocked(scene: Scene, { list, value }: Item): boolean | undefined {
  const nodes = list === 'nodes' ? [value] : list === 'groups' ? nodesUnder(scene, [value.id]) : [];
  return nodes.length > 0 ? nodes.every(({ locked }) => locked) : undefined;
}
