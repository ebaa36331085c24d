import { ChevronRight, Eye, EyeOff, FileWarning, Lock, LockOpen, type LucideIcon } from 'lucide-react';
import { memo, type CSSProperties, type MouseEvent, type ReactNode } from 'react';
import type { ItemId } from '../../scene/items.ts';
import { renameItem, setLocked, setVisible } from '../../workbench/editing/edit-node.ts';
import { select, selectUpTo, toggleSelected } from '../../workbench/selection.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { RowButton } from '../widgets/list.tsx';
import { NameBox } from '../widgets/name-box.tsx';
import type { Side } from './places.ts';

export const rowId = (id: ItemId): string => `node-${id}`;

/** Plain values, so that a row is drawn again only when it changes. Those that a row cannot have are absent. */
interface TreeRowProps {
  readonly id: ItemId;
  readonly name: string;
  readonly detail?: string;
  /** Its file could not be found. */
  readonly missing: boolean;
  readonly icon: LucideIcon;
  readonly depth: number;
  readonly selected: boolean;
  readonly draggable: boolean;
  readonly shown?: boolean;
  readonly locked?: boolean;
  readonly expanded?: boolean;
  readonly drop?: Side;
  readonly onExpand: (id: ItemId, expanded: boolean) => void;
}

/** A name that is too long keeps an ending such as "(shrunk)", which alone tells a result from its source. */
function RowName({ name }: { name: string }): ReactNode {
  const [, start, ending] = /^(.*?)( \([^()]{1,12}\))?$/s.exec(name)!;
  return (
    <span className="truncate row-name" title={name} onDoubleClick={() => runCommand(COMMANDS.rename)}>
      <span className="truncate">{start}</span>
      {ending}
    </span>
  );
}

export const TreeRow = memo(function TreeRow(props: TreeRowProps): ReactNode {
  const {
    id,
    name,
    detail,
    missing,
    icon: Icon,
    depth,
    selected,
    draggable,
    shown,
    locked,
    expanded,
    drop,
    onExpand,
  } = props;
  const renaming = usePage((page) => page.renaming === id);
  const onClick = ({ shiftKey, ctrlKey, metaKey }: MouseEvent): void => {
    if (shiftKey) selectUpTo(workbench, id);
    else if (ctrlKey || metaKey) toggleSelected(workbench, id);
    else select(workbench, [id]);
  };
  const rename = (typed: string): void => {
    usePage.setState({ renaming: undefined });
    renameItem(workbench, id, typed);
  };
  return (
    <div
      id={rowId(id)}
      className="list-row"
      role="treeitem"
      aria-label={detail ? `${name} ${detail}` : name}
      aria-description={missing ? 'Missing' : undefined}
      aria-level={depth + 1}
      aria-selected={selected}
      aria-expanded={expanded}
      data-id={id}
      data-faint={shown === false || undefined}
      data-drop={drop}
      style={{ '--depth': depth } as CSSProperties}
      draggable={draggable && !renaming}
      onClick={onClick}
    >
      {expanded !== undefined && (
        <ChevronRight className="twisty" aria-hidden onClick={() => onExpand(id, !expanded)} />
      )}
      {missing ? <FileWarning className="missing" aria-hidden /> : <Icon aria-hidden />}
      {renaming ? (
        <NameBox name={name} onDone={rename} />
      ) : (
        <>
          <RowName name={name} />
          {(detail || missing) && <span className="hint">{detail ?? 'Missing'}</span>}
          {locked !== undefined && (
            <RowButton
              icon={locked ? Lock : LockOpen}
              label={locked ? 'Unlock' : 'Lock'}
              shortcut={COMMANDS.lock.shortcuts[0]}
              lasting={locked}
              run={() => setLocked(workbench, id, !locked)}
            />
          )}
          {shown !== undefined && (
            <RowButton
              icon={shown ? Eye : EyeOff}
              label={shown ? 'Hide' : 'Show'}
              shortcut={COMMANDS.hide.shortcuts[0]}
              lasting={!shown}
              run={() => setVisible(workbench, id, !shown)}
            />
          )}
        </>
      )}
    </div>
  );
});
