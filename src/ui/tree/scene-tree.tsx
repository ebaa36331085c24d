import { useVirtualizer } from '@tanstack/react-virtual';
import { Ellipsis, Layers, Plus, Search, SearchX } from 'lucide-react';
import {
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  type CSSProperties,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { partName, type PartId } from '../../geometry/models/parts.ts';
import type { Scene } from '../../scene/document.ts';
import { nameOf, type ItemId } from '../../scene/items.ts';
import { isLocked, isShown, outlineOf } from '../../scene/outline.ts';
import { missingNames } from '../../workbench/documents/missing-files.ts';
import { partTree } from '../../workbench/parts/target.ts';
import { select } from '../../workbench/selection.ts';
import type { SessionState } from '../../workbench/session.ts';
import { iconOf, lookOf, partIcon } from '../item-looks.ts';
import { AddItems } from '../menus/add-items.tsx';
import { usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { List } from '../widgets/list.tsx';
import { Menu } from '../widgets/menu.tsx';
import { Placeholder } from '../widgets/section.tsx';
import { activeKey, revealActive, search, selectRow, useListView } from './list-view.ts';
import { isItemRow, listRows, type ListRow } from './rows.ts';
import { treeKeys } from './tree-keys.ts';
import { rowId, TreeRow, type RowLooks } from './tree-row.tsx';
import { useRowDrag } from './use-row-drag.ts';
import './scene-tree.css';

/** A row and the gap below it. */
const ROW_PX = 33;
const TOP_PX = 6;
/** Up to this many rows are all in the page, where the browser's own search finds them. Beyond it, only those in view are. */
const WHOLE_LIST_ROWS = 60;
const SPARE_ROWS = 4;
/** A shorter list needs no search, unless it holds an assembly. */
const SEARCHABLE_ROWS = 12;

function Foot(): ReactNode {
  const openMenu = ({ currentTarget }: MouseEvent): void =>
    usePage.setState({ menuAt: currentTarget.getBoundingClientRect() });
  return (
    <div className="panel-foot">
      <Menu
        trigger={
          <Button variant="ghost" icon={Plus}>
            Add
          </Button>
        }
      >
        <AddItems />
      </Menu>
      <IconButton icon={Ellipsis} label="Actions" side="top" aria-haspopup="menu" onClick={openMenu} />
    </div>
  );
}

function SearchBox(): ReactNode {
  const typed = useListView((view) => view.typed);
  return (
    <label className="list-search">
      <Search aria-hidden />
      <input
        type="search"
        aria-label="Search by name"
        placeholder="Search by name"
        value={typed}
        onChange={({ target }) => search(target.value)}
        onKeyDown={({ key }) => key === 'Escape' && search('')}
      />
    </label>
  );
}

function looksOf(row: ListRow, scene: Scene, { assets, missing }: Pick<SessionState, 'assets' | 'missing'>): RowLooks {
  if (!isItemRow(row)) {
    const tree = partTree(workbench, row.node);
    return {
      name: partName(tree.model.parts, row.part),
      icon: partIcon(tree.model, row.part),
      shown: tree.stateOf(row.part).shown,
    };
  }
  const { item } = row;
  return {
    name: nameOf(item),
    detail: lookOf(item.list)?.detail?.(item.value),
    missing: item.list === 'nodes' && missingNames(workbench, item.value, missing).length > 0,
    icon: iconOf(item, assets),
    shown: isShown(scene, item),
    locked: isLocked(scene, item),
  };
}

function useIsSelected(): (row: ListRow) => boolean {
  const selection = useSession((session) => session.selection);
  const some = useSession((session) => session.selectedParts);
  return useMemo(() => {
    const ids = new Set<ItemId | PartId>(some?.parts ?? selection);
    return (row) => (isItemRow(row) ? ids.has(row.id) : row.node === some?.node && ids.has(row.part));
  }, [selection, some]);
}

export function SceneTree(): ReactNode {
  const scene = useScene((state) => state.scene);
  const assets = useSession((session) => session.assets);
  const missing = useSession((session) => session.missing);
  const active = useSession(activeKey);
  const view = useListView();
  const rows = listRows(workbench.runtime, view);
  const at = active === undefined ? -1 : rows.findIndex(({ key }) => key === active);
  const isSelected = useIsSelected();
  const [dragHandlers, spot] = useRowDrag(outlineOf(scene));
  const list = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is memoised by a compiler.
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_PX,
    overscan: SPARE_ROWS,
    paddingStart: TOP_PX,
    paddingEnd: 8,
  });
  const inPage =
    rows.length <= WHOLE_LIST_ROWS ? [...rows.keys()] : virtual.getVirtualItems().map(({ index }) => index);
  const isListed = at >= 0;
  const scrollToActive = useEffectEvent(() => isListed && virtual.scrollToIndex(at));
  useLayoutEffect(revealActive, [active]);
  useLayoutEffect(() => void scrollToActive(), [active, isListed, view.query]);

  const onContextMenu = (event: MouseEvent): void => {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    const key = (event.target as Element).closest<HTMLElement>('[role=treeitem]')?.dataset.id;
    const row = rows.find((each) => each.key === key);
    if (!row) select(workbench, []);
    else if (!isSelected(row)) selectRow(rows, row);
    usePage.setState({ menuAt: { x: event.clientX, y: event.clientY } });
  };
  const isEmpty = outlineOf(scene).length === 0;
  const hasParts = rows.some((row) => !isItemRow(row) || (row.item.list === 'nodes' && row.expanded !== undefined));
  return (
    <>
      {(view.typed || hasParts || outlineOf(scene).length > SEARCHABLE_ROWS) && <SearchBox />}
      <List
        ref={list}
        role="tree"
        label="Scene"
        aria-multiselectable
        active={isListed ? rowId(rows[at].key) : undefined}
        keys={treeKeys(rows, at)}
        data-drop={(spot && !spot.row) || undefined}
        data-filled={rows.length > 0 || undefined}
        data-flat={rows.every(({ expanded }) => expanded === undefined) || undefined}
        style={{ '--height': `${virtual.getTotalSize()}px` } as CSSProperties}
        onClick={(event) => event.target === event.currentTarget && select(workbench, [])}
        onContextMenu={onContextMenu}
        {...dragHandlers}
      >
        {inPage.map((index) => (
          <TreeRow
            key={rows[index].key}
            row={rows[index]}
            topPx={TOP_PX + ROW_PX * index}
            {...looksOf(rows[index], scene, { assets, missing })}
            selected={isSelected(rows[index])}
            drop={spot?.row?.id === rows[index].key ? spot.side : undefined}
            onSelect={(how) => selectRow(rows, rows[index], how)}
          />
        ))}
      </List>
      {!isEmpty && rows.length === 0 && <Placeholder icon={SearchX}>No name holds “{view.typed.trim()}”.</Placeholder>}
      {isEmpty ? <Placeholder icon={Layers}>What you open is listed here.</Placeholder> : <Foot />}
    </>
  );
}
