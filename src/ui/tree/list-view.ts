import { create } from 'zustand';
import { outlineOf } from '../../scene/outline.ts';
import { selectParts, togglePart } from '../../workbench/parts/select-parts.ts';
import { ancestorsOf, partTree } from '../../workbench/parts/target.ts';
import { select, toggleSelected } from '../../workbench/selection.ts';
import type { SessionState } from '../../workbench/session.ts';
import { workbench } from '../page-workbench.ts';
import { isItemRow, partKey, type ListRow, type ListView } from './rows.ts';

export const useListView = create<ListView & { readonly typed: string }>(() => ({ opened: {}, query: '', typed: '' }));

export const expand = (key: string, open: boolean): void =>
  useListView.setState(({ opened }) => ({ opened: { ...opened, [key]: open } }));

export const search = (typed: string): void => useListView.setState({ typed, query: typed.trim().toLowerCase() });

/** The key of the row that was selected last, which the keyboard acts on. */
export function activeKey({ selection, selectedParts }: SessionState): string | undefined {
  return selectedParts ? partKey(selectedParts.node, selectedParts.parts.at(-1)!) : selection.at(-1);
}

/** Opens the rows around the active one. */
export function revealActive(): void {
  const { selection, selectedParts } = workbench.session.getState();
  const around = [...(outlineOf(workbench.scene).find(({ id }) => id === selection.at(-1))?.within ?? [])];
  if (selectedParts) {
    const { node, parts } = selectedParts;
    around.push(
      node,
      ...ancestorsOf(partTree(workbench, node).model, parts.at(-1)!).map((part) => partKey(node, part)),
    );
  }
  const { opened } = useListView.getState();
  if (around.every((key) => opened[key])) return;
  useListView.setState({ opened: { ...opened, ...Object.fromEntries(around.map((key) => [key, true])) } });
}

/** Selects as a click does: that row alone, that row as well, or all rows of its kind from the first selected one to it. */
export function selectRow(rows: readonly ListRow[], row: ListRow, how: 'alone' | 'toggle' | 'range' = 'alone'): void {
  const { selection, selectedParts } = workbench.session.getState();
  const between = (firstKey: string): ListRow[] => {
    const to = rows.indexOf(row);
    const found = rows.findIndex(({ key }) => key === firstKey);
    const from = found < 0 ? to : found;
    return from <= to ? rows.slice(from, to + 1) : rows.slice(to, from + 1).reverse();
  };
  if (isItemRow(row)) {
    if (how === 'toggle') return toggleSelected(workbench, row.id);
    return select(
      workbench,
      (how === 'range' ? between(selection[0]).filter(isItemRow) : [row]).map(({ id }) => id),
    );
  }
  const { node, part } = row;
  if (how === 'toggle') return togglePart(workbench, node, part);
  const isRange = how === 'range' && selectedParts?.node === node;
  const range = isRange ? between(partKey(node, selectedParts.parts[0])) : [row];
  selectParts(workbench, { node, parts: range.flatMap((each) => (isItemRow(each) ? [] : each.part)) });
}
