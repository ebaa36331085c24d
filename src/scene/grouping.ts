import { LIMITS, newId, type Scene } from './document.ts';
import { addItems, removeItems, together, updateItems, type Change } from './edits.ts';
import { itemById, LIST_NAMES, nameOf, valueIn, type ItemId, type ListName, type ValueIn } from './items.ts';
import { MAX_GROUP_DEPTH, nodesUnder, outermostRows, outlineOf, rowsUnder, type OutlineRow } from './outline.ts';
import { DocumentError } from './parse.ts';

/** Where rows go: into a group or to the top level, and there before one of its rows or last. */
export interface Place {
  readonly group?: ItemId;
  readonly before?: ItemId;
}

export const canBeGrouped = ({ item }: Pick<OutlineRow, 'item'>): boolean =>
  item.list === 'nodes' || item.list === 'groups';

function membersAmong(scene: Scene, ids: readonly ItemId[]): OutlineRow[] {
  const stranger = ids.map((id) => itemById(scene, id)).find((item) => !canBeGrouped({ item }));
  if (stranger) throw new DocumentError(`${nameOf(stranger)}: only objects and groups go in groups.`);
  return outermostRows(scene, ids);
}

/** The list's order is that of `scene.nodes`, so the nodes move there too. */
function reordered(ids: readonly ItemId[], { group, before }: Place): Change {
  return (scene) => {
    const moving = new Set(nodesUnder(scene, ids));
    const staying = nodesUnder(
      scene,
      outlineOf(scene).map(({ id }) => id),
    ).filter((node) => !moving.has(node));
    const [next, fellows] = [before, group].map((id) => new Set(nodesUnder(scene, id ? [id] : [])));
    const ahead = staying.findIndex((node) => next.has(node));
    const at = ahead >= 0 ? ahead : staying.findLastIndex((node) => fellows.has(node)) + 1 || staying.length;
    const nodes = [...staying.slice(0, at), ...moving, ...staying.slice(at)];
    return nodes.every((node, index) => node === scene.nodes[index]) ? scene : { ...scene, nodes };
  };
}

function regrouped(ids: readonly ItemId[], group: ItemId | undefined): Change {
  return (scene) => {
    const members = membersAmong(scene, ids);
    const depth = group === undefined ? 0 : rowsUnder(scene, [valueIn(scene, 'groups', group).id])[0].within.length + 1;
    for (const member of members) {
      for (const { id, within } of member.item.list === 'groups' ? rowsUnder(scene, [member.id]) : [member]) {
        if (id === group) throw new DocumentError(`${nameOf(member.item)} cannot go inside itself.`);
        if (depth + within.length - member.within.length > MAX_GROUP_DEPTH) {
          throw new DocumentError(`Groups nest at most ${MAX_GROUP_DEPTH} deep.`);
        }
      }
    }
    return updateItems(members.map(({ id }) => [id, { group }]))(scene);
  };
}

export const reparent = (ids: readonly ItemId[], place: Place): Change =>
  together(reordered(ids, place), regrouped(ids, place.group));

/** A new group around these rows, inside the innermost group that holds them all. */
export function groupTogether(ids: readonly ItemId[], id: ItemId, name: string): Change {
  return (scene) => {
    const members = membersAmong(scene, ids);
    const group = members[0]?.within.findLast((outer) => members.every(({ within }) => within.includes(outer)));
    return together(addItems('groups', [{ id, name, group }]), regrouped(ids, id))(scene);
  };
}

/** Removes a group and leaves its members in the group around it. */
export function dissolve(id: ItemId): Change {
  return (scene) => {
    const [{ within }, ...inside] = rowsUnder(scene, [valueIn(scene, 'groups', id).id]);
    const members = inside.filter((row) => row.within.at(-1) === id);
    return together(updateItems(members.map((row) => [row.id, { group: within.at(-1) }])), removeItems([id]))(scene);
  };
}

/** Copies objects, groups, lights and section planes in place. `copies` are the ids of the outermost ones. */
export function duplication(scene: Scene, ids: readonly ItemId[]): { change: Change; copies: ItemId[] } {
  const rows = rowsUnder(scene, ids).filter(({ item }) => 'name' in item.value);
  const copyOf = new Map<ItemId | undefined, ItemId>(rows.map(({ id }) => [id, newId()]));
  const outermost = new Set(rows.filter(({ within }) => !copyOf.has(within.at(-1))));
  const copied = (row: OutlineRow): object => ({
    ...row.item.value,
    id: copyOf.get(row.id),
    name: outermost.has(row) ? `${nameOf(row.item)} copy`.slice(0, LIMITS.nameLength) : nameOf(row.item),
    group: copyOf.get(row.within.at(-1)) ?? row.within.at(-1),
    locked: undefined,
  });
  const copiesIn = (list: ListName): ValueIn<ListName>[] =>
    rows.filter(({ item }) => item.list === list).map(copied) as ValueIn<ListName>[];
  return {
    change: together(...LIST_NAMES.map((list) => addItems(list, copiesIn(list)))),
    copies: [...outermost].flatMap(({ id }) => copyOf.get(id) ?? []),
  };
}
