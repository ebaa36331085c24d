import { Popover as Base } from '@base-ui/react/popover';
import { useRef, type ReactElement, type ReactNode } from 'react';
import { useReveal } from './reveal.ts';
import './popups.css';

interface PopoverProps {
  readonly title: string;
  /** The button that opens it. */
  readonly trigger: ReactElement;
  readonly side?: 'top' | 'bottom';
  readonly wide?: boolean;
  /** Keeps it open while the page around it is used. Escape and its button still close it. */
  readonly holdOpen?: boolean;
  readonly onOpen?: () => void;
  readonly children: ReactNode;
}

/** The status bar stays in view, since it has the progress and the Cancel button of a job that the panel starts. */
const MARGINS_PX = { top: 8, right: 8, bottom: 36, left: 8 };

/** A panel under a button: a column with gaps, whose children exist only while it is open. */
export function Popover({
  title,
  trigger,
  side = 'bottom',
  wide,
  holdOpen,
  onOpen,
  children,
}: PopoverProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  useReveal(title, () => button.current?.ariaExpanded !== 'true' && button.current?.click());
  const onOpenChange = (open: boolean, details: Base.Root.ChangeEventDetails): void => {
    if (open) onOpen?.();
    else if (holdOpen && (details.reason === 'outside-press' || details.reason === 'focus-out')) details.cancel();
  };
  return (
    <Base.Root onOpenChange={onOpenChange}>
      <Base.Trigger ref={button} render={trigger} />
      <Base.Portal>
        <Base.Positioner
          side={side}
          align="end"
          sideOffset={8}
          collisionPadding={MARGINS_PX}
          collisionAvoidance={{ fallbackAxisSide: 'none' }}
        >
          <Base.Popup className="popup popover" data-wide={wide || undefined}>
            <Base.Title>{title}</Base.Title>
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
