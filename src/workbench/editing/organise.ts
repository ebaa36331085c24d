import { newId } from '../../scene/document.ts';
import { together } from '../../scene/edits.ts';
import { dissolve, duplication, groupTogether, reparent, type Place } from '../../scene/grouping.ts';
import { describeItems, numberedName, valueIn, type ItemId } from '../../scene/items.ts';
import { rowsUnder } from '../../scene/outline.ts';
import { select, selectedIds } from '../selection.ts';
import type { Workbench } from '../workbench.ts';

const named = (workbench: Workbench, ids: readonly ItemId[]): string => describeItems(workbench.scene, ids);

/** Puts objects and groups into a new group, and selects it. */
export function groupItems(
  workbench: Workbench,
  ids: readonly ItemId[],
  name = numberedName('Group', workbench.scene.groups),
): ItemId {
  const id = newId();
  workbench.history.edit(
    ids.length > 0 ? `Group ${named(workbench, ids)}` : `Add ${name}`,
    groupTogether(ids, id, name),
  );
  select(workbench, [id]);
  return id;
}

/** The members of a selected group stay selected. */
export function ungroup(workbench: Workbench, ids: readonly ItemId[]): void {
  const kept = rowsUnder(workbench.scene, selectedIds(workbench)).filter(({ id }) => !ids.includes(id));
  workbench.history.edit(`Ungroup ${named(workbench, ids)}`, together(...[...new Set(ids)].map(dissolve)));
  select(
    workbench,
    kept.map(({ id }) => id),
  );
}

export function moveInList(workbench: Workbench, ids: readonly ItemId[], place: Place = {}): void {
  const where =
    place.group === undefined ? 'in the list' : `to ${valueIn(workbench.scene, 'groups', place.group).name}`;
  workbench.history.edit(`Move ${named(workbench, ids)} ${where}`, reparent(ids, place));
}

/** Selects the copies, which share their originals' files. */
export function duplicate(workbench: Workbench, ids: readonly ItemId[]): ItemId[] {
  const label = `Duplicate ${named(workbench, ids)}`;
  const { change, copies } = duplication(workbench.scene, ids);
  workbench.history.edit(label, change);
  if (copies.length > 0) select(workbench, copies);
  return copies;
}
