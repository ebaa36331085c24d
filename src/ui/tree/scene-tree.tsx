import { Ellipsis, Layers, Plus } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { create } from 'zustand';
import { canBeGrouped } from '../../scene/grouping.ts';
import { nameOf, type ItemId } from '../../scene/items.ts';
import { isLocked, isShown, outlineOf } from '../../scene/outline.ts';
import { missingNames } from '../../workbench/documents/missing-files.ts';
import { select, selectedIds } from '../../workbench/selection.ts';
import { formatMeasurement, iconOf } from '../item-looks.ts';
import { AddItems } from '../menus/add-items.tsx';
import { usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { List } from '../widgets/list.tsx';
import { Menu } from '../widgets/menu.tsx';
import { Placeholder } from '../widgets/section.tsx';
import { treeKeys } from './tree-keys.ts';
import { rowId, TreeRow } from './tree-row.tsx';
import { useRowDrag } from './use-row-drag.ts';
import './scene-tree.css';

const useClosedGroups = create<Readonly<Record<ItemId, boolean>>>(() => ({}));
const expand = (id: ItemId, open: boolean): void => useClosedGroups.setState({ [id]: !open });

function onContextMenu(event: MouseEvent): void {
  if (event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const id = (event.target as Element).closest<HTMLElement>('[role=treeitem]')?.dataset.id;
  if (!id || !selectedIds(workbench).includes(id)) select(workbench, id ? [id] : []);
  usePage.setState({ menuAt: { x: event.clientX, y: event.clientY } });
}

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

export function SceneTree(): ReactNode {
  const scene = useScene((state) => state.scene);
  const selection = useSession((session) => session.selection);
  const assets = useSession((session) => session.assets);
  const missing = useSession((session) => session.missing);
  const closed = useClosedGroups();
  const active = outlineOf(scene).find(({ id }) => id === selection.at(-1));
  // A closed group stands open while the active row is inside it.
  const isOpen = (group: ItemId): boolean => closed[group] !== true || Boolean(active?.within.includes(group));
  const rows = outlineOf(scene).filter(({ within }) => within.every(isOpen));
  const [dragHandlers, spot] = useRowDrag(rows);
  const selected = new Set(selection);

  return (
    <>
      <List
        role="tree"
        label="Scene"
        aria-multiselectable
        active={active && rowId(active.id)}
        keys={treeKeys(rows, active ? rows.indexOf(active) : -1, expand)}
        data-drop={(spot && !spot.row) || undefined}
        onClick={(event) => event.target === event.currentTarget && select(workbench, [])}
        onContextMenu={onContextMenu}
        {...dragHandlers}
      >
        {rows.map(({ id, item, within }) => (
          <TreeRow
            key={id}
            id={id}
            name={nameOf(item)}
            detail={item.list === 'measurements' ? formatMeasurement(scene, item.value) : undefined}
            missing={item.list === 'nodes' && missingNames(workbench, item.value, missing).length > 0}
            icon={iconOf(item, assets)}
            depth={within.length}
            selected={selected.has(id)}
            draggable={canBeGrouped({ item })}
            shown={isShown(scene, item)}
            locked={isLocked(scene, item)}
            expanded={item.list === 'groups' ? isOpen(id) : undefined}
            drop={spot?.row?.id === id ? spot.side : undefined}
            onExpand={expand}
          />
        ))}
      </List>
      {rows.length === 0 ? <Placeholder icon={Layers}>What you open is listed here.</Placeholder> : <Foot />}
    </>
  );
}
