import { sameItems, watch } from '../runtime/watch.ts';
import { findItem, itemById, type ItemId } from '../scene/items.ts';
import { nodesUnder } from '../scene/outline.ts';
import { dismissOffers } from './offers.ts';
import type { Workbench } from './workbench.ts';

export const selectedIds = (workbench: Workbench): readonly ItemId[] => workbench.session.getState().selection;

function nodesOf(workbench: Workbench, selection: readonly ItemId[]): ItemId[] {
  const scene = workbench.scene;
  const ids = selection.flatMap((id) => {
    const { list } = itemById(scene, id);
    return list === 'nodes' ? id : list === 'groups' ? nodesUnder(scene, [id]).map((node) => node.id) : [];
  });
  return [...new Set(ids)];
}

/** Selects rows of the Scene list: objects, groups, lights, section planes, measurements and notes. */
export function select(workbench: Workbench, ids: readonly ItemId[]): void {
  const selection = [...new Set(ids)];
  workbench.session.setState({ selection, selectedNodes: nodesOf(workbench, selection), selectedParts: undefined });
}

/** Adds a row to the selection, or takes it out. */
export function toggleSelected(workbench: Workbench, id: ItemId): void {
  select(
    workbench,
    selectedIds(workbench).includes(id)
      ? selectedIds(workbench).filter((other) => other !== id)
      : [...selectedIds(workbench), id],
  );
}

/** From now on, drops the selection of what leaves the scene, and the offers about it. It also follows the members of selected groups. */
export function keepSelectionPresent(workbench: Workbench): void {
  watch({ sources: [workbench.history], inputs: () => [workbench.scene] }, () => {
    const isPresent = (id: ItemId): boolean => findItem(workbench.scene, id) !== undefined;
    const { selection, selectedNodes } = workbench.session.getState();
    const left = selection.filter(isPresent);
    if (left.length < selection.length || !sameItems(nodesOf(workbench, left), selectedNodes)) select(workbench, left);
    dismissOffers(workbench, ({ node }) => !isPresent(node));
  });
}
