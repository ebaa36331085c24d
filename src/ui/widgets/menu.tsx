import { Menu as Base } from '@base-ui/react/menu';
import type { LucideIcon } from 'lucide-react';
import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { Keys } from './keys.tsx';
import './popups.css';

interface MenuProps {
  /** The button that opens it. */
  readonly trigger: ReactElement;
  readonly heading?: string;
  readonly align?: 'start' | 'end';
  readonly children: ReactNode;
}

export function Menu({ trigger, heading, align = 'start', children }: MenuProps): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={8} collisionPadding={8}>
          <Base.Popup className="popup menu" tabIndex={0}>
            <MenuGroup heading={heading}>{children}</MenuGroup>
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface MenuAtProps {
  readonly label: string;
  /** In the window. */
  readonly at: { readonly x: number; readonly y: number };
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A menu that is open from the start, at a point. The focus goes back to where it was, unless an item has moved it. */
export function MenuAt({ label, at: { x, y }, onClose, children }: MenuAtProps): ReactNode {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
    },
    [opener],
  );
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Positioner anchor={{ getBoundingClientRect: () => new DOMRect(x, y) }} align="start" collisionPadding={8}>
          <Base.Popup
            className="popup menu"
            tabIndex={0}
            aria-label={label}
            finalFocus={false}
            onContextMenu={(event) => event.preventDefault()}
          >
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

/** Items under a line. It takes no room while it has none. */
export function MenuGroup({ heading, children }: { heading?: string; children: ReactNode }): ReactNode {
  return (
    <Base.Group className="menu-group">
      {heading && <Base.GroupLabel className="menu-heading truncate">{heading}</Base.GroupLabel>}
      {children}
    </Base.Group>
  );
}

interface MenuItemProps {
  readonly icon?: LucideIcon;
  readonly shortcut?: string;
  readonly hint?: string;
  /** Makes it a switch. */
  readonly checked?: boolean;
  readonly onClick: () => void;
  readonly children: string;
}

export function MenuItem({ icon: Icon, shortcut, hint, checked, onClick, children }: MenuItemProps): ReactNode {
  const asSwitch = checked !== undefined && { role: 'menuitemcheckbox', 'aria-checked': checked };
  return (
    <Base.Item className="menu-item" onClick={onClick} {...asSwitch}>
      {Icon ? <Icon aria-hidden /> : <span className="lucide" />}
      <span className="truncate">{children}</span>
      <span className="menu-item-end hint">{shortcut ? <Keys shortcut={shortcut} /> : hint}</span>
    </Base.Item>
  );
}
