import type { KeyboardEvent, ReactNode } from 'react';
import { LIMITS } from '../../scene/document.ts';

interface NameBoxProps {
  readonly name: string;
  /** With what was typed, or with the old name after Escape. */
  readonly onDone: (name: string) => void;
}

/** Takes a row's new name, and then hands the focus back to the list around it. */
export function NameBox({ name, onDone }: NameBoxProps): ReactNode {
  const onKeyDown = ({ key, currentTarget, nativeEvent }: KeyboardEvent<HTMLInputElement>): void => {
    if (nativeEvent.isComposing) return;
    if (key === 'Escape') currentTarget.value = name;
    if (key === 'Escape' || key === 'Enter') currentTarget.closest<HTMLElement>('[role=tree]')?.focus();
  };
  return (
    <input
      aria-label="Name"
      defaultValue={name}
      maxLength={LIMITS.nameLength}
      spellCheck={false}
      autoFocus
      onFocus={(event) => event.currentTarget.select()}
      onKeyDown={onKeyDown}
      onBlur={(event) => onDone(event.currentTarget.value)}
    />
  );
}
