import { Bookmark, BookmarkPlus, Camera, RefreshCw, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ItemId } from '../../scene/items.ts';
import { deleteItems, renameItem } from '../../workbench/editing/edit-node.ts';
import { goToView, moveView, resaveView, saveView } from '../../workbench/editing/saved-views.ts';
import { attempt } from '../attempt.ts';
import { COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSceneIsEmpty } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { List, RowButton, walkingKeys } from '../widgets/list.tsx';
import { NameBox } from '../widgets/name-box.tsx';
import { Placeholder } from '../widgets/section.tsx';

export default function CamerasPanel(): ReactNode {
  const views = useScene(({ scene }) => scene.savedViews);
  const empty = useSceneIsEmpty();
  const [activeId, setActive] = useState<ItemId>();
  const [renaming, setRenaming] = useState<ItemId>();
  const at = views.findIndex(({ id }) => id === activeId);
  const visit = (id: ItemId): void => {
    setActive(id);
    goToView(workbench, id);
  };
  const remove = (id: ItemId): void => {
    if (id === activeId) setActive((views[at + 1] ?? views[at - 1])?.id);
    deleteItems(workbench, [id]);
  };
  const keysOf = (id: ItemId): Record<string, () => void> => ({
    Enter: () => visit(id),
    F2: () => setRenaming(id),
    ' ': () => resaveView(workbench, id),
    'Alt+ArrowUp': () => moveView(workbench, id, at - 1),
    'Alt+ArrowDown': () => moveView(workbench, id, at + 1),
    Delete: () => remove(id),
    Backspace: () => remove(id),
  });
  const rename = (id: ItemId, name: string): void => {
    setRenaming(undefined);
    renameItem(workbench, id, name);
  };
  return (
    <>
      <List
        role="tree"
        label="Saved views"
        active={at < 0 ? undefined : `view-${activeId}`}
        keys={{
          ...walkingKeys(at, views.length, (index) => visit(views[index].id)),
          ...(at >= 0 && keysOf(views[at].id)),
        }}
      >
        {views.map(({ id, name, node }) => (
          <div
            key={id}
            id={`view-${id}`}
            className="list-row"
            role="treeitem"
            aria-label={name}
            aria-selected={id === activeId}
            onClick={() => visit(id)}
          >
            {node ? <Camera aria-hidden /> : <Bookmark aria-hidden />}
            {id === renaming ? (
              <NameBox name={name} onDone={(typed) => rename(id, typed)} />
            ) : (
              <>
                <span className="truncate" title={name} onDoubleClick={() => setRenaming(id)}>
                  {name}
                </span>
                <RowButton
                  icon={RefreshCw}
                  label="Replace with this view"
                  shortcut="Space"
                  run={() => resaveView(workbench, id)}
                />
                <RowButton icon={Trash2} label="Delete" shortcut="Delete" run={() => remove(id)} />
              </>
            )}
          </div>
        ))}
      </List>
      {views.length === 0 && (
        <Placeholder icon={Bookmark}>Save a view to come back to it, or open a cameras.json.</Placeholder>
      )}
      <div className="panel-foot">
        <Button
          variant="ghost"
          icon={BookmarkPlus}
          disabled={empty}
          onClick={() => attempt(() => setActive(saveView(workbench)))}
        >
          {COMMANDS.saveView.label}
        </Button>
      </div>
    </>
  );
}
