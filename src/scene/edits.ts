import { unpinnedFrom } from './anchors.ts';
import { viewSchema, type NodeId, type Scene, type SceneNode, type ViewSettings } from './document.ts';
import { KIND_NAMES } from './item-kinds.ts';
import {
  anchorsOf,
  findItem,
  itemById,
  itemsIn,
  LIST_NAMES,
  LISTS,
  nameOf,
  valueIn,
  type Item,
  type ItemId,
  type ListName,
  type ValueIn,
} from './items.ts';
import { rowsUnder } from './outline.ts';
import { checked, DocumentError } from './parse.ts';
import { presentationSchema, type Presentation } from './schema/presentation.ts';

/** Gives a valid scene or throws a `DocumentError`. Gives the very same scene if it changes nothing. */
export type Change = (scene: Scene) => Scene;

/** A key whose value is `undefined` is removed. */
export type Patch<List extends ListName> = Partial<Omit<ValueIn<List>, 'id'>>;
export type NodePatch = Patch<'nodes'>;

/** What a lock keeps as it is: where an object stands, and what it is made of. */
const GUARDED_BY_LOCK = ['position', 'rotation', 'scale', 'asset', 'splatEdits'];

export const sameJson = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

export const nodeById = (scene: Scene, id: NodeId): SceneNode => valueIn(scene, 'nodes', id);

export function refuseIfLocked({ list, value }: Item): void {
  if (list === 'nodes' && value.locked) throw new DocumentError(`${value.name} is locked. Unlock it first.`);
}

const withoutUndefined = (value: object): object =>
  Object.fromEntries(Object.entries(value).filter(([, part]) => part !== undefined));

function valid<List extends ListName>(list: List, value: object, what: string): ValueIn<List> {
  return checked(LISTS[list].schema, withoutUndefined(value), what);
}

export function addItems<List extends ListName>(list: List, values: readonly ValueIn<List>[]): Change {
  return (scene) => {
    const { noun, most } = LISTS[list];
    if (scene[list].length + values.length > most) throw new DocumentError(`A scene holds at most ${most} ${noun}s.`);
    const taken = values.find(({ id }) => findItem(scene, id));
    if (taken) throw new DocumentError(`The id "${taken.id}" is taken.`);
    const added = values.map((value) => valid(list, value, `Cannot add the ${noun}`));
    return added.length > 0 ? { ...scene, [list]: [...scene[list], ...added] } : scene;
  };
}

export const addNode = (node: SceneNode): Change => addItems('nodes', [node]);

/** Changes items of any lists in one pass. Each patch must suit its item's list. */
export function updateItems(patches: Iterable<readonly [ItemId, object]>): Change {
  return (scene) => {
    const changed = new Map<object, object>();
    for (const [id, patch] of patches) {
      const item = itemById(scene, id);
      // An assembly's edits of parts may be many, so they are checked again only if they change.
      const kept = 'parts' in item.value && !('parts' in patch) ? { parts: item.value.parts } : undefined;
      const changing = { ...item.value, ...patch, id, ...(kept && { parts: undefined }) };
      const after = { ...valid(item.list, changing, `Cannot change ${nameOf(item)}`), ...kept };
      const differs = (key: string): boolean => !sameJson(Reflect.get(item.value, key), Reflect.get(after, key));
      if (GUARDED_BY_LOCK.some((key) => key in patch && differs(key))) refuseIfLocked(item);
      if (Object.keys(patch).some(differs)) changed.set(item.value, after);
    }
    const lists = LIST_NAMES.filter((list) => scene[list].some((value) => changed.has(value)));
    const updated = lists.map((list) => [list, scene[list].map((value) => changed.get(value) ?? value)]);
    return lists.length > 0 ? { ...scene, ...Object.fromEntries(updated) } : scene;
  };
}

export function updateItem<List extends ListName>(list: List, id: ItemId, patch: Patch<List>): Change {
  return (scene) => updateItems([[valueIn(scene, list, id).id, patch]])(scene);
}

export const updateNode = (id: NodeId, patch: NodePatch): Change => updateItem('nodes', id, patch);

/** Removes just these items. What was pinned to them stays where it is. */
export function removeItems(ids: readonly ItemId[]): Change {
  return (scene) => {
    const items = ids.map((id) => itemById(scene, id));
    items.forEach(refuseIfLocked);
    const removed = new Set(ids);
    const freed = items.some(({ list }) => list === 'nodes') ? unpinnedFrom({ scene }, removed) : scene;
    const lists = [...new Set(items.map(({ list }) => list))];
    const left = lists.map((list) => [list, freed[list].filter(({ id }) => !removed.has(id))]);
    return ids.length > 0 ? { ...freed, ...Object.fromEntries(left) } : scene;
  };
}

/** Removes items with what their groups hold, and with the notes and measurements pinned to any of that. */
export function removeWithContents(ids: readonly ItemId[]): Change {
  return (scene) => {
    const gone = new Set<ItemId | undefined>([...ids, ...rowsUnder(scene, ids).map(({ id }) => id)]);
    for (const item of itemsIn(scene, KIND_NAMES))
      if (anchorsOf(item).some(({ node }) => gone.has(node))) gone.add(item.value.id);
    return removeItems([...gone] as ItemId[])(scene);
  };
}

export function updateView(patch: Partial<ViewSettings>): Change {
  return (scene) => {
    const view = checked(viewSchema, { ...scene.view, ...patch }, 'Cannot change the view');
    return sameJson(view, scene.view) ? scene : { ...scene, view };
  };
}

export function updatePresentation(patch: Presentation): Change {
  return (scene) => {
    const given = withoutUndefined({ ...scene.presentation, ...patch });
    const presentation = checked(presentationSchema, given, 'Cannot change what visitors see');
    return sameJson(presentation, scene.presentation ?? {}) ? scene : { ...scene, presentation };
  };
}

/** Several changes as one: all of them happen, or none. */
export function together(...changes: readonly Change[]): Change {
  return (scene) => changes.reduce((current, change) => change(current), scene);
}
