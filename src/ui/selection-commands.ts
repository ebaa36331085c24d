import { ArrowDownToLine, Copy, Eye, EyeOff, Group, Lock, Pencil, ScanEye, Trash2, Ungroup } from 'lucide-react';
import { canBeGrouped } from '../scene/grouping.ts';
import { itemById, type Item, type ItemId } from '../scene/items.ts';
import { isLocked, isShown, nodesUnder, outlineOf } from '../scene/outline.ts';
import { currentScene } from '../scene/scene-store.ts';
import { deleteNodes, isolate, setLocked, setVisible } from '../workbench/editing/edit-node.ts';
import { alertOnFailure } from '../workbench/jobs.ts';
import { duplicate, groupItems, ungroup } from '../workbench/editing/organise.ts';
import { chosenIds, select } from '../workbench/editing/select.ts';
import type { Command } from './command.ts';
import { usePage } from './page-store.ts';
import { setPanelOpen } from './shell/panels.ts';

const chosenItems = (): Item[] => chosenIds().map((id) => itemById(currentScene(), id));
const chosenWhere = (wanted: (item: Item) => boolean): ItemId[] =>
  chosenItems()
    .filter(wanted)
    .map(({ value }) => value.id);

const named = (): ItemId[] => chosenWhere(({ value }) => 'name' in value);
const groups = (): ItemId[] => chosenWhere(({ list }) => list === 'groups');
const members = (): ItemId[] => chosenWhere((item) => canBeGrouped({ item }));
const hidden = (): ItemId[] => currentScene().nodes.flatMap(({ id, visible }) => (visible ? [] : id));
const holdsObjects = (): boolean => nodesUnder(currentScene(), chosenIds()).length > 0;
const anyShown = (): boolean => chosenItems().some((item) => isShown(currentScene(), item));
const anyFree = (): boolean => chosenItems().some((item) => isLocked(currentScene(), item) === false);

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
      select(outlineOf(currentScene()).flatMap((row) => (canBeGrouped(row) && row.within.length === 0 ? row.id : []))),
  },
  rename: { label: 'Rename', icon: Pencil, shortcuts: ['F2'], enabled: () => named().length > 0, run: startRenaming },
  duplicate: {
    label: 'Duplicate',
    icon: Copy,
    shortcuts: ['Mod+D'],
    enabled: () => named().length > 0,
    run: () => duplicate(named()),
  },
  group: {
    label: 'Group',
    icon: Group,
    shortcuts: ['Mod+G'],
    enabled: () => members().length > 0,
    run: () => groupItems(members()),
  },
  ungroup: {
    label: 'Ungroup',
    icon: Ungroup,
    shortcuts: ['Mod+Shift+G'],
    enabled: () => groups().length > 0,
    run: () => ungroup(groups()),
  },
  hide: {
    label: 'Hide or show',
    labelNow: () => (anyShown() ? 'Hide' : 'Show'),
    icon: EyeOff,
    shortcuts: ['H'],
    enabled: () => chosenItems().some((item) => isShown(currentScene(), item) !== undefined),
    run: () => setVisible(chosenIds(), !anyShown()),
  },
  isolate: {
    label: 'Hide the others',
    icon: ScanEye,
    shortcuts: ['I'],
    enabled: holdsObjects,
    run: () => isolate(chosenIds()),
  },
  showAll: {
    label: 'Show all objects',
    icon: Eye,
    shortcuts: ['Shift+H'],
    enabled: () => hidden().length > 0,
    run: () => setVisible(hidden(), true),
  },
  lock: {
    label: 'Lock or unlock',
    labelNow: () => (anyFree() ? 'Lock' : 'Unlock'),
    icon: Lock,
    shortcuts: ['L'],
    enabled: holdsObjects,
    run: () => setLocked(chosenIds(), anyFree()),
  },
  drop: {
    label: 'Drop to ground',
    icon: ArrowDownToLine,
    shortcuts: ['G'],
    enabled: holdsObjects,
    run: () =>
      alertOnFailure(
        import('../workbench/editing/drop-to-ground.ts').then(({ dropToGround }) => dropToGround(members())),
      ),
  },
  delete: {
    label: 'Delete',
    icon: Trash2,
    shortcuts: ['Delete', 'Backspace'],
    enabled: () => chosenIds().length > 0,
    run: () => deleteNodes(chosenIds()),
  },
} satisfies Record<string, Command>;
