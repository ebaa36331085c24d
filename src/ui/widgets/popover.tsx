import { Popover as Base } from '@base-ui/react/popover';
import type { ReactElement, ReactNode } from 'react';
import './popups.css';

interface PopoverProps {
  readonly title: string;
  /** The button that opens it. */
  readonly trigger: ReactElement;
  readonly side?: 'top' | 'bottom';
  readonly wide?: boolean;
  readonly onOpen?: () => void;
  readonly children: ReactNode;
}

/** A panel under a button: a column with gaps, whose children exist only while it is open. */
export function Popover({ title, trigger, side = 'bottom', wide, onOpen, children }: PopoverProps): ReactNode {
  return (
    <Base.Root onOpenChange={(open) => open && onOpen?.()}>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner side={side} align="end" sideOffset={8} collisionPadding={8}>
          <Base.Popup className="popup popover" data-wide={wide || undefined}>
            <Base.Title>{title}</Base.Title>
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
