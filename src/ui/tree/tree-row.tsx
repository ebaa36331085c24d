import { ChevronRight, Eye, EyeOff, FileWarning, Lock, LockOpen, type LucideIcon } from 'lucide-react';
import type { CSSProperties, MouseEvent, ReactNode } from 'react';
import { canBeGrouped } from '../../scene/grouping.ts';
import { renameItem, setLocked, setVisible } from '../../workbench/editing/edit-node.ts';
import { setPartsVisible } from '../../workbench/parts/edit-parts.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { RowButton } from '../widgets/list.tsx';
import { NameBox } from '../widgets/name-box.tsx';
import { expand } from './list-view.ts';
import type { Side } from './places.ts';
import { isItemRow, type ListRow } from './rows.ts';

export const rowId = (key: string): string => `node-${key}`;

/** Those that a row cannot have are absent. */
export interface RowLooks {
  readonly name: string;
  readonly detail?: string;
  /** Its file could not be found. */
  readonly missing?: boolean;
  readonly icon: LucideIcon;
  readonly shown?: boolean;
  readonly locked?: boolean;
}

interface TreeRowProps extends RowLooks {
  readonly row: ListRow;
  /** From the top of the list. */
  readonly topPx: number;
  readonly selected: boolean;
  readonly drop?: Side;
  readonly onSelect: (how: 'alone' | 'toggle' | 'range') => void;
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

function show(row: ListRow, visible: boolean): void {
  if (isItemRow(row)) setVisible(workbench, row.id, visible);
  else setPartsVisible(workbench, { node: row.node, parts: [row.part] }, visible);
}

export function TreeRow(props: TreeRowProps): ReactNode {
  const { row, topPx, name, detail, missing, icon: Icon, selected, shown, locked, drop, onSelect } = props;
  const { key: id, depth, expanded } = row;
  const renaming = usePage((page) => page.renaming === id);
  const onClick = ({ shiftKey, ctrlKey, metaKey }: MouseEvent): void =>
    onSelect(shiftKey ? 'range' : ctrlKey || metaKey ? 'toggle' : 'alone');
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
      style={{ '--depth': depth, top: topPx } as CSSProperties}
      draggable={isItemRow(row) && canBeGrouped(row) && !renaming}
      onClick={onClick}
    >
      {expanded === undefined ? (
        <span className="twisty" />
      ) : (
        <ChevronRight className="twisty" aria-hidden onClick={() => expand(id, !expanded)} />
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
              run={() => show(row, !shown)}
            />
          )}
        </>
      )}
    </div>
  );
}
