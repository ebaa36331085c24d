import { useRef, useState, type DOMAttributes, type DragEvent } from 'react';
import { canBeGrouped } from '../../scene/grouping.ts';
import type { ItemId } from '../../scene/items.ts';
import type { OutlineRow } from '../../scene/outline.ts';
import { moveInList } from '../../workbench/editing/organise.ts';
import { select, selectedIds } from '../../workbench/selection.ts';
import { attempt } from '../attempt.ts';
import { workbench } from '../page-workbench.ts';
import { placeBy, type Side } from './places.ts';

/** Without a row, it is the end of the top level. */
export interface DropSpot {
  readonly row?: OutlineRow;
  readonly side?: Side;
}

/** Drags the selected rows within the tree: the handlers for the tree, and where a drop would land now. */
export function useRowDrag(rows: readonly OutlineRow[]): [DOMAttributes<HTMLElement>, DropSpot | undefined] {
  const moving = useRef<readonly ItemId[]>([]);
  const [spot, setSpot] = useState<DropSpot>();

  const spotAt = ({ target, clientY }: DragEvent): DropSpot | undefined => {
    const element = (target as Element).closest<HTMLElement>('[role=treeitem]');
    const row = rows.find(({ id }) => id === element?.dataset.id);
    if (moving.current.length === 0) return undefined;
    if (!element || !row || !canBeGrouped(row)) return {};
    if ([row.id, ...row.within].some((id) => moving.current.includes(id))) return undefined;
    const { top, height } = element.getBoundingClientRect();
    const down = (clientY - top) / height;
    if (row.item.list === 'groups') return { row, side: down < 0.25 ? 'above' : 'into' };
    return { row, side: down < 0.5 ? 'above' : 'below' };
  };
  const end = (): void => {
    moving.current = [];
    setSpot(undefined);
  };

  const handlers: DOMAttributes<HTMLElement> = {
    onDragStart({ target, dataTransfer }) {
      const id = target instanceof HTMLElement ? target.dataset.id : undefined;
      if (!id) return;
      if (!selectedIds(workbench).includes(id)) select(workbench, [id]);
      moving.current = rows
        .filter((row) => canBeGrouped(row) && selectedIds(workbench).includes(row.id))
        .map((row) => row.id);
      dataTransfer.effectAllowed = 'move';
      dataTransfer.setData('application/x-tessera-rows', id);
    },
    onDragOver(event) {
      const next = spotAt(event);
      if (next) event.preventDefault();
      if (!next !== !spot || next?.row !== spot?.row || next?.side !== spot?.side) setSpot(next);
    },
    onDragLeave: () => setSpot(undefined),
    onDrop(event) {
      const [found, ids] = [spotAt(event), moving.current];
      if (found) attempt(() => moveInList(workbench, ids, found.row && placeBy(found.row, found.side ?? 'into', ids)));
      end();
    },
    onDragEnd: end,
  };
  return [handlers, spot];
}
