import { findItem, itemById, type ItemId } from '../../scene/items.ts';
import { nodesUnder, outlineOf } from '../../scene/outline.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';

export const chosenIds = (): readonly ItemId[] => sessionStore.getState().chosen;

function nodesOf(chosen: readonly ItemId[]): ItemId[] {
  const scene = currentScene();
  const ids = chosen.flatMap((id) => {
    const { list } = itemById(scene, id);
    return list === 'nodes' ? id : list === 'groups' ? nodesUnder(scene, [id]).map((node) => node.id) : [];
  });
  return [...new Set(ids)];
}

/** Selects rows of the Scene list: objects, groups, lights, section planes, measurements and notes. */
export function select(ids: readonly ItemId[]): void {
  const chosen = [...new Set(ids)];
  sessionStore.setState({ chosen, selection: nodesOf(chosen) });
}

/** Adds a row to the selection, or takes it out. */
export function toggleSelected(id: ItemId): void {
  select(chosenIds().includes(id) ? chosenIds().filter((other) => other !== id) : [...chosenIds(), id]);
}

/** Selects, in the list's order, all from the first row of the selection to this one. */
export function selectUpTo(id: ItemId): void {
  const ids = outlineOf(currentScene()).map((row) => row.id);
  const [from, to] = [ids.indexOf(chosenIds()[0] ?? id), ids.indexOf(id)];
  select(from <= to ? ids.slice(from, to + 1) : ids.slice(to, from + 1).reverse());
}

/** Drops the selection of, and the offers about, what has left the scene, and follows the members of selected groups. */
export function forgetMissingNodes(): void {
  const present = (id: ItemId): boolean => findItem(currentScene(), id) !== undefined;
  const { chosen, selection, offers } = sessionStore.getState();
  const left = chosen.filter(present);
  if (left.length < chosen.length || String(nodesOf(left)) !== String(selection)) select(left);
  if (!offers.every(({ node }) => present(node)))
    sessionStore.setState({ offers: offers.filter(({ node }) => present(node)) });
}
