import { canBeGrouped, type Place } from '../../scene/grouping.ts';
import { outlineOf, type OutlineRow } from '../../scene/outline.ts';
import { workbench } from '../page-workbench.ts';

export type Side = 'above' | 'into' | 'below';

const siblingsOf = ({ within }: OutlineRow): OutlineRow[] =>
  outlineOf(workbench.scene).filter((other) => canBeGrouped(other) && other.within.at(-1) === within.at(-1));

/** The nearest row of the same group on one side, passing over those that are being moved. */
function neighbour(row: OutlineRow, side: 'above' | 'below', moving: readonly string[]): OutlineRow | undefined {
  const siblings = side === 'below' ? siblingsOf(row) : siblingsOf(row).reverse();
  return siblings.slice(siblings.findIndex(({ id }) => id === row.id) + 1).find(({ id }) => !moving.includes(id));
}

export function placeBy(row: OutlineRow, side: Side, moving: readonly string[]): Place {
  if (side === 'into') return { group: row.id };
  return { group: row.within.at(-1), before: side === 'above' ? row.id : neighbour(row, side, moving)?.id };
}

/** Where Alt and an arrow key take the selection, of which `row` is the last. Nothing if it can go no further. */
export function placeTowards(
  row: OutlineRow,
  way: 'up' | 'down' | 'in' | 'out',
  moving: readonly string[],
): Place | undefined {
  if (way === 'out') {
    const parent = outlineOf(workbench.scene).find(({ id }) => id === row.within.at(-1));
    return parent && placeBy(parent, 'below', moving);
  }
  if (way === 'in') {
    const groups = siblingsOf(row).filter(
      (other) => other.id === row.id || (other.item.list === 'groups' && !moving.includes(other.id)),
    );
    const group = groups[groups.findIndex(({ id }) => id === row.id) - 1] ?? groups[1];
    return group && placeBy(group, 'into', moving);
  }
  const side = way === 'up' ? 'above' : 'below';
  const passed = neighbour(row, side, moving);
  return passed && placeBy(passed, side, moving);
}
