import { Menu as Base } from '@base-ui/react/menu';
import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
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
          <Base.Popup className="popup menu">
            <Base.Group>
              {heading && <Base.GroupLabel className="menu-heading truncate">{heading}</Base.GroupLabel>}
              {children}
            </Base.Group>
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface MenuItemProps {
  readonly icon?: LucideIcon;
  readonly shortcut?: string;
  readonly hint?: string;
  readonly onClick: () => void;
  readonly children: string;
}

export function MenuItem({ icon: Icon, shortcut, hint, onClick, children }: MenuItemProps): ReactNode {
  return (
    <Base.Item className="menu-item" onClick={onClick}>
      {Icon && <Icon aria-hidden />}
      <span className="truncate">{children}</span>
      <span className="menu-item-end hint">{shortcut ? <Keys shortcut={shortcut} /> : hint}</span>
    </Base.Item>
  );
}
