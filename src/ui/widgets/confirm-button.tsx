import { useState, type ReactNode } from 'react';
import { Button } from './button.tsx';

interface ConfirmButtonProps {
  /** Such as "Delete". */
  readonly children: string;
  readonly disabled?: boolean;
  readonly onConfirm: () => void;
}

/** For what cannot be undone: the first press asks, and the second does it. */
export function ConfirmButton({ children, disabled, onConfirm }: ConfirmButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const press = (): void => {
    if (asking) onConfirm();
    setAsking(!asking);
  };
  return (
    <Button variant={asking ? 'primary' : 'ghost'} disabled={disabled} onClick={press} onBlur={() => setAsking(false)}>
      {asking ? `${children} for good` : children}
    </Button>
  );
}
