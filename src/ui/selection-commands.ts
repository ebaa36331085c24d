import { ArrowDownToLine, Copy, Eye, EyeOff, Group, Lock, Pencil, ScanEye, Trash2, Ungroup } from 'lucide-react';
import { canBeGrouped } from '../scene/grouping.ts';
import { itemById, type Item, type ItemId } from '../scene/items.ts';
import { isLocked, isShown, nodesUnder, outlineOf } from '../scene/outline.ts';
import { deleteItems, isolate, setLocked, setVisible } from '../workbench/editing/edit-node.ts';
import { duplicate, groupItems, ungroup } from '../workbench/editing/organise.ts';
import { deleteParts, hiddenParts, isolateParts, setPartsVisible, showAll } from '../workbench/parts/edit-parts.ts';
import { partTree } from '../workbench/parts/target.ts';
import { select, selectedIds } from '../workbench/selection.ts';
import type { SomeParts } from '../workbench/session.ts';
import type { Command } from './command.ts';
import { usePage } from './page-store.ts';
import { workbench } from './page-workbench.ts';
import { setPanelOpen } from './shell/panels.ts';

const selectedItems = (): Item[] => selectedIds(workbench).map((id) => itemById(workbench.scene, id));
const selectedParts = (): SomeParts | undefined => workbench.session.getState().selectedParts;

/** Does one thing to selected parts, and another to selected rows. */
const either =
  <Result>(toParts: (some: SomeParts) => Result, toItems: (ids: readonly ItemId[]) => Result) =>
  (): Result => {
    const some = selectedParts();
    return some ? toParts(some) : toItems(selectedIds(workbench));
  };

/** None while parts are selected, so that what only objects can do does not happen to the whole assembly. */
const selectedWhere = (wanted: (item: Item) => boolean): ItemId[] =>
  selectedItems()
    .filter((item) => !selectedParts() && wanted(item))
    .map(({ value }) => value.id);

const named = (): ItemId[] => selectedWhere(({ value }) => 'name' in value);
const groups = (): ItemId[] => selectedWhere(({ list }) => list === 'groups');
const members = (): ItemId[] => selectedWhere((item) => canBeGrouped({ item }));
const anyHidden = (): boolean => workbench.scene.nodes.some((node) => !node.visible || hiddenParts(node).length > 0);
const holdsObjects = (): boolean => nodesUnder(workbench.scene, selectedIds(workbench)).length > 0;
const anyShown = either(
  ({ node, parts }) => parts.some((id) => partTree(workbench, node).stateOf(id).shown),
  () => selectedItems().some((item) => isShown(workbench.scene, item)),
);
const anyFree = (): boolean => selectedItems().some((item) => isLocked(workbench.scene, item) === false);

function startRenaming(): void {
  setPanelOpen('tree', true);
  usePage.setState({ sideTab: 'Scene', renaming: named().at(-1) });
}

/** What can be done to the selection. */
export const SELECTION_COMMANDS = {
  selectAll: {
    label: 'Select all',
    shortcuts: ['Mod+A'],
    run: () =>
      select(
        workbench,
        outlineOf(workbench.scene).flatMap((row) => (canBeGrouped(row) && row.within.length === 0 ? row.id : [])),
      ),
  },
  rename: { label: 'Rename', icon: Pencil, shortcuts: ['F2'], enabled: () => named().length > 0, run: startRenaming },
  duplicate: {
    label: 'Duplicate',
    icon: Copy,
    shortcuts: ['Mod+D'],
    enabled: () => named().length > 0,
    run: () => duplicate(workbench, named()),
  },
  group: {
    label: 'Group',
    icon: Group,
    shortcuts: ['Mod+G'],
    enabled: () => members().length > 0,
    run: () => groupItems(workbench, members()),
  },
  ungroup: {
    label: 'Ungroup',
    icon: Ungroup,
    shortcuts: ['Mod+Shift+G'],
    enabled: () => groups().length > 0,
    run: () => ungroup(workbench, groups()),
  },
  hide: {
    label: 'Hide or show',
    labelNow: () => (anyShown() ? 'Hide' : 'Show'),
    icon: EyeOff,
    shortcuts: ['H'],
    enabled: () => selectedItems().some((item) => isShown(workbench.scene, item) !== undefined),
    run: either(
      (some) => setPartsVisible(workbench, some, !anyShown()),
      (ids) => setVisible(workbench, ids, !anyShown()),
    ),
  },
  isolate: {
    label: 'Hide the others',
    icon: ScanEye,
    shortcuts: ['I'],
    enabled: holdsObjects,
    run: either(
      (some) => isolateParts(workbench, some),
      (ids) => isolate(workbench, ids),
    ),
  },
  showAll: {
    label: 'Show all objects and parts',
    icon: Eye,
    shortcuts: ['Shift+H'],
    enabled: anyHidden,
    run: () => showAll(workbench),
  },
  lock: {
    label: 'Lock or unlock',
    labelNow: () => (anyFree() ? 'Lock' : 'Unlock'),
    icon: Lock,
    shortcuts: ['L'],
    enabled: holdsObjects,
    run: () => setLocked(workbench, selectedIds(workbench), anyFree()),
  },
  drop: {
    label: 'Drop to ground',
    icon: ArrowDownToLine,
    shortcuts: ['G'],
    enabled: () => !selectedParts() && holdsObjects(),
    run: () =>
      workbench.jobs.alertOnFailure(
        import('../workbench/editing/drop-to-ground.ts').then(({ dropToGround }) => dropToGround(workbench, members())),
      ),
  },
  delete: {
    label: 'Delete',
    icon: Trash2,
    shortcuts: ['Delete', 'Backspace'],
    enabled: () => selectedIds(workbench).length > 0,
    run: either(
      (some) => deleteParts(workbench, some),
      (ids) => deleteItems(workbench, ids),
    ),
  },
} satisfies Record<string, Command>;
