import { ArrowDownToLine, Copy, Eye, EyeOff, Group, Lock, Pencil, ScanEye, Trash2, Ungroup } from 'lucide-react';
import { canBeGrouped } from '../scene/grouping.ts';
import { itemById, type Item, type ItemId } from '../scene/items.ts';
import { isLocked, isShown, nodesUnder, outlineOf } from '../scene/outline.ts';
import { deleteItems, isolate, setLocked, setVisible } from '../workbench/editing/edit-node.ts';
import { duplicate, groupItems, ungroup } from '../workbench/editing/organise.ts';
import { select, selectedIds } from '../workbench/selection.ts';
import type { Command } from './command.ts';
import { usePage } from './page-store.ts';
import { workbench } from './page-workbench.ts';
import { setPanelOpen } from './shell/panels.ts';

const chosenItems = (): Item[] => selectedIds(workbench).map((id) => itemById(workbench.scene, id));
const chosenWhere = (wanted: (item: Item) => boolean): ItemId[] =>
  chosenItems()
    .filter(wanted)
    .map(({ value }) => value.id);

const named = (): ItemId[] => chosenWhere(({ value }) => 'name' in value);
const groups = (): ItemId[] => chosenWhere(({ list }) => list === 'groups');
const members = (): ItemId[] => chosenWhere((item) => canBeGrouped({ item }));
const hidden = (): ItemId[] => workbench.scene.nodes.flatMap(({ id, visible }) => (visible ? [] : id));
const holdsObjects = (): boolean => nodesUnder(workbench.scene, selectedIds(workbench)).length > 0;
const anyShown = (): boolean => chosenItems().some((item) => isShown(workbench.scene, item));
const anyFree = (): boolean => chosenItems().some((item) => isLocked(workbench.scene, item) === false);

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
    enabled: () => chosenItems().some((item) => isShown(workbench.scene, item) !== undefined),
    run: () => setVisible(workbench, selectedIds(workbench), !anyShown()),
  },
  isolate: {
    label: 'Hide the others',
    icon: ScanEye,
    shortcuts: ['I'],
    enabled: holdsObjects,
    run: () => isolate(workbench, selectedIds(workbench)),
  },
  showAll: {
    label: 'Show all objects',
    icon: Eye,
    shortcuts: ['Shift+H'],
    enabled: () => hidden().length > 0,
    run: () => setVisible(workbench, hidden(), true),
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
    enabled: holdsObjects,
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
    run: () => deleteItems(workbench, selectedIds(workbench)),
  },
} satisfies Record<string, Command>;
