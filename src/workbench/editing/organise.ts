import { newId } from '../../scene/document.ts';
import { together } from '../../scene/edits.ts';
import { dissolve, duplication, groupTogether, reparent, type Place } from '../../scene/grouping.ts';
import { describeItems, numberedName, valueIn, type ItemId } from '../../scene/items.ts';
import { currentScene, edit } from '../../scene/scene-store.ts';
import { chosenIds, select } from './select.ts';
import { rowsUnder } from '../../scene/outline.ts';

const named = (ids: readonly ItemId[]): string => describeItems(currentScene(), ids);

/** Puts objects and groups into a new group, and selects it. */
export function groupItems(ids: readonly ItemId[], name = numberedName('Group', currentScene().groups)): ItemId {
  const id = newId();
  edit(ids.length > 0 ? `Group ${named(ids)}` : `Add ${name}`, groupTogether(ids, id, name));
  select([id]);
  return id;
}

/** The members of a selected group stay selected. */
export function ungroup(ids: readonly ItemId[]): void {
  const kept = rowsUnder(currentScene(), chosenIds()).filter(({ id }) => !ids.includes(id));
  edit(`Ungroup ${named(ids)}`, together(...[...new Set(ids)].map(dissolve)));
  select(kept.map(({ id }) => id));
}

export function moveInList(ids: readonly ItemId[], place: Place = {}): void {
  const where = place.group === undefined ? 'in the list' : `to ${valueIn(currentScene(), 'groups', place.group).name}`;
  edit(`Move ${named(ids)} ${where}`, reparent(ids, place));
}

/** Selects the copies, which share their originals' files. */
export function duplicate(ids: readonly ItemId[]): ItemId[] {
  const label = `Duplicate ${named(ids)}`;
  const { change, copies } = duplication(currentScene(), ids);
  edit(label, change);
  if (copies.length > 0) select(copies);
  return copies;
}
