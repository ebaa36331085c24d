import { useEffect, useEffectEvent } from 'react';

/** Takes Escape from the page's shortcuts, while the component is mounted. Text boxes and pop-ups keep theirs. */
export function useEscape(action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== 'Escape' || (event.target as Element).closest('input, textarea, [role=dialog], [role=menu]'))
      return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener('keydown', listener, { capture: true });
    return () => removeEventListener('keydown', listener, { capture: true });
  }, []);
}
