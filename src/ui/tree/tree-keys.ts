import { canBeGrouped } from '../../scene/grouping.ts';
import { findItem, type ItemId } from '../../scene/items.ts';
import type { OutlineRow } from '../../scene/outline.ts';
import { deleteItems } from '../../workbench/editing/edit-node.ts';
import { moveInList } from '../../workbench/editing/organise.ts';
import { select, selectedIds, selectUpTo } from '../../workbench/selection.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { walkingKeys, type KeyActions } from '../widgets/list.tsx';
import { placeTowards } from './places.ts';

/** `rows` are those in view, and `at` is the active one's index. */
export function treeKeys(
  rows: readonly OutlineRow[],
  at: number,
  expand: (id: ItemId, open: boolean) => void,
): KeyActions {
  const walking = walkingKeys(at, rows.length, (index, { shiftKey }) =>
    shiftKey ? selectUpTo(workbench, rows[index].id) : select(workbench, [rows[index].id]),
  );
  if (at < 0) return walking;
  const row = rows[at];
  const child = rows[at + 1]?.within.includes(row.id) ? rows[at + 1] : undefined;
  const remove = (): void => {
    deleteItems(workbench, selectedIds(workbench));
    const isLeft = ({ id }: OutlineRow): boolean => findItem(workbench.scene, id) !== undefined;
    const next = rows.slice(at).find(isLeft) ?? rows.findLast(isLeft);
    select(workbench, next ? [next.id] : []);
  };
  const move = (way: Parameters<typeof placeTowards>[1]) => (): void => {
    const ids = rows
      .filter((each) => canBeGrouped(each) && selectedIds(workbench).includes(each.id))
      .map(({ id }) => id);
    const place = canBeGrouped(row) && placeTowards(row, way, ids);
    if (place) moveInList(workbench, ids, place);
  };
  return {
    ...walking,
    ArrowLeft: () => (child ? expand(row.id, false) : select(workbench, [row.within.at(-1) ?? row.id])),
    ArrowRight: () => (child ? select(workbench, [child.id]) : expand(row.id, true)),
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
