import { canBeGrouped } from '../../scene/grouping.ts';
import { findItem } from '../../scene/items.ts';
import { moveInList } from '../../workbench/editing/organise.ts';
import { partTree } from '../../workbench/parts/target.ts';
import { selectedIds } from '../../workbench/selection.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { walkingKeys, type KeyActions } from '../widgets/list.tsx';
import { expand, selectRow } from './list-view.ts';
import { placeTowards } from './places.ts';
import { isItemRow, type ListRow } from './rows.ts';

/** `rows` are those in the list, and `at` is the active one's index. */
export function treeKeys(rows: readonly ListRow[], at: number): KeyActions {
  const walking = walkingKeys(at, rows.length, (index, { shiftKey }) =>
    selectRow(rows, rows[index], shiftKey ? 'range' : 'alone'),
  );
  if (at < 0) return walking;
  const row = rows[at];
  const child = row.expanded && rows[at + 1]?.depth > row.depth ? rows[at + 1] : undefined;
  const parent = (): ListRow => rows.slice(0, at).findLast(({ depth }) => depth < row.depth) ?? row;
  const remove = (): void => {
    COMMANDS.delete.run();
    const isLeft = (each: ListRow): boolean =>
      isItemRow(each)
        ? findItem(workbench.scene, each.id) !== undefined
        : !isItemRow(row) && !partTree(workbench, each.node).stateOf(each.part).deleted;
    const next = rows.slice(at).find(isLeft) ?? rows.findLast(isLeft);
    if (next) selectRow(rows, next);
  };
  const move = (way: Parameters<typeof placeTowards>[1]) => (): void => {
    const ids = rows
      .filter(isItemRow)
      .filter((each) => canBeGrouped(each) && selectedIds(workbench).includes(each.id))
      .map(({ id }) => id);
    const place = isItemRow(row) && canBeGrouped(row) && placeTowards(row, way, ids);
    if (place) moveInList(workbench, ids, place);
  };
  return {
    ...walking,
    ArrowLeft: () => (child ? expand(row.key, false) : selectRow(rows, parent())),
    ArrowRight: () => (child ? selectRow(rows, child) : expand(row.key, true)),
    'Alt+ArrowUp': move('up'),
    'Alt+ArrowDown': move('down'),
    'Alt+ArrowRight': move('in'),
    'Alt+ArrowLeft': move('out'),
    Enter: () => runCommand(COMMANDS.frame),
    ' ': () => runCommand(COMMANDS.hide),
    Delete: remove,
    Backspace: remove,
  };
}
