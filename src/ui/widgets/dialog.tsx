import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import './popups.css';

interface DialogProps {
  readonly open: boolean;
  readonly onClose: () => void;
  readonly title: string;
  readonly description?: string;
  /** They exist only while it is open. */
  readonly children: ReactNode;
}

export function Dialog({ open, onClose, title, description, children }: DialogProps): ReactNode {
  return (
    <Base.Root open={open} onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="dialog-backdrop" />
        <Base.Popup className="popup dialog">
          <header>
            <Base.Title>{title}</Base.Title>
            <Base.Close render={<Button variant="ghost" icon={X} aria-label="Close" data-square />} />
            {description && <Base.Description>{description}</Base.Description>}
          </header>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
