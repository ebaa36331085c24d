import type { LucideIcon } from 'lucide-react';
import { useEffect, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import { clamp } from '../../geometry/maths/clamp.ts';
import { attempt } from '../attempt.ts';
import { IconButton } from './button.tsx';
import './list.css';

export type KeyActions = Partial<Record<string, (event: KeyboardEvent) => void>>;

interface ListProps extends ComponentProps<'div'> {
  readonly role: 'tree' | 'listbox';
  readonly label: string;
  /** The element id of the row that the keys act on. */
  readonly active: string | undefined;
  /** By `KeyboardEvent.key`, after "Alt+" if that is held. */
  readonly keys: KeyActions;
}

/** The keys that walk a list, for `goTo`, which gets an index within it. */
export function walkingKeys(
  at: number,
  length: number,
  goTo: (index: number, event: KeyboardEvent) => void,
): KeyActions {
  const to = (index: number) => (event: KeyboardEvent) => goTo(clamp(index, 0, length - 1), event);
  return length === 0 ? {} : { ArrowDown: to(at + 1), ArrowUp: to(at - 1), Home: to(0), End: to(length) };
}

/** The focus stays on the list and names the active row, so it survives that row's deletion. */
export function List({ label, active, keys, ...rest }: ListProps): ReactNode {
  useEffect(() => {
    if (active) document.getElementById(active)?.scrollIntoView({ block: 'nearest' });
  }, [active]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = keys[event.altKey ? `Alt+${event.key}` : event.key];
    if (!action || event.target !== event.currentTarget) return;
    event.preventDefault();
    attempt(() => action(event));
  };
  return (
    <div
      className="list"
      aria-label={label}
      aria-activedescendant={active}
      tabIndex={0}
      onKeyDown={onKeyDown}
      {...rest}
    />
  );
}

interface RowButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly shortcut?: string;
  /** It shows even while its row is neither hovered nor selected. */
  readonly lasting?: boolean;
  readonly run: () => void;
}

/** For the pointer. The keyboard has the row's shortcuts. */
export function RowButton({ lasting, run, ...rest }: RowButtonProps): ReactNode {
  return (
    <IconButton
      {...rest}
      tabIndex={-1}
      data-lasting={lasting || undefined}
      onClick={(event) => {
        event.stopPropagation();
        event.currentTarget.closest<HTMLElement>('.list')?.focus();
        attempt(run);
      }}
    />
  );
}
