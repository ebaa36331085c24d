import { Eye, EyeOff, Trash2 } from 'lucide-react';
import { memo, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { LIMITS, type NodeId, type SceneNode } from '../../scene/document.ts';
import { deleteNodes, renameNode, setVisible } from '../../workbench/edit-node.ts';
import { select, selectUpTo, toggleSelected } from '../../workbench/select.ts';
import { kindOf } from '../contents.ts';
import { useAssetInfo } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';

export const rowId = (id: NodeId): string => `node-${id}`;

const focusTree = (from: HTMLElement): void => from.closest<HTMLElement>('[role=tree]')?.focus();

function NameBox({ node, onDone }: { node: SceneNode; onDone: () => void }): ReactNode {
  const onKeyDown = ({ key, currentTarget, nativeEvent }: KeyboardEvent<HTMLInputElement>): void => {
    if (nativeEvent.isComposing) return;
    if (key === 'Escape') currentTarget.value = node.name;
    if (key === 'Escape' || key === 'Enter') focusTree(currentTarget);
  };
  const commit = (typed: string): void => {
    if (typed !== '' && typed !== node.name) renameNode(node.id, typed);
    onDone();
  };
  return (
    <input
      aria-label="Name"
      defaultValue={node.name}
      maxLength={LIMITS.nameLength}
      spellCheck={false}
      autoFocus
      onFocus={(event) => event.currentTarget.select()}
      onKeyDown={onKeyDown}
      onBlur={(event) => commit(event.currentTarget.value.trim())}
    />
  );
}

interface TreeRowProps {
  readonly node: SceneNode;
  readonly selected: boolean;
  readonly renaming: boolean;
  readonly onRenaming: (id: NodeId | undefined) => void;
}

export const TreeRow = memo(function TreeRow({ node, selected, renaming, onRenaming }: TreeRowProps): ReactNode {
  const { icon: Icon } = kindOf(useAssetInfo(node));
  const act = (action: () => void) => (event: MouseEvent<HTMLElement>) => {
    event.stopPropagation();
    focusTree(event.currentTarget);
    action();
  };
  const onClick = ({ shiftKey, ctrlKey, metaKey }: MouseEvent): void => {
    if (shiftKey) selectUpTo(node.id);
    else if (ctrlKey || metaKey) toggleSelected(node.id);
    else select([node.id]);
  };
  return (
    <div
      id={rowId(node.id)}
      className="tree-row"
      role="treeitem"
      aria-label={node.name}
      aria-selected={selected}
      data-hidden={!node.visible || undefined}
      onClick={onClick}
    >
      <Icon aria-hidden />
      {renaming ? (
        <NameBox node={node} onDone={() => onRenaming(undefined)} />
      ) : (
        <>
          <span className="truncate" title={node.name} onDoubleClick={() => onRenaming(node.id)}>
            {node.name}
          </span>
          <IconButton
            icon={Trash2}
            label="Delete"
            shortcut="Delete"
            tabIndex={-1}
            onClick={act(() => deleteNodes([node.id]))}
          />
          <IconButton
            icon={node.visible ? Eye : EyeOff}
            label={node.visible ? 'Hide' : 'Show'}
            shortcut="Space"
            tabIndex={-1}
            onClick={act(() => setVisible(node.id, !node.visible))}
          />
        </>
      )}
    </div>
  );
});
