import type { ReactNode } from 'react';
import './keys.css';

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const KEY_CAPS: Record<string, string> = IS_APPLE
  ? { Mod: '⌘', Shift: '⇧', Alt: '⌥', Delete: '⌫', Escape: 'Esc' }
  : { Mod: 'Ctrl', Delete: 'Del', Escape: 'Esc' };

/** Key caps for a shortcut such as "Mod+Shift+Z", where Mod is Command on a Mac and Control elsewhere. */
export function Keys({ shortcut }: { shortcut: string }): ReactNode {
  return (
    <span className="keys" aria-hidden>
      {shortcut.split('+').map((key) => (
        <kbd key={key}>{KEY_CAPS[key] ?? key}</kbd>
      ))}
    </span>
  );
}
