import type { ReactNode } from 'react';
import './keys.css';

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const KEY_CAPS: Record<string, string> = IS_APPLE
  ? { Mod: '⌘', Shift: '⇧', Alt: '⌥', Delete: '⌫', Escape: 'Esc' }
  : { Mod: 'Ctrl', Delete: 'Del', Escape: 'Esc' };

/** Key caps for a shortcut such as "Mod+Shift+Z", where Mod is Command on a Mac and Control elsewhere. Screen readers pass over them unless `spoken`. */
export function Keys({ shortcut, spoken }: { shortcut: string; spoken?: boolean }): ReactNode {
  return (
    <span className="keys" aria-hidden={!spoken}>
      {shortcut.split('+').map((key) => (
        <kbd key={key}>{KEY_CAPS[key] ?? key}</kbd>
      ))}
    </span>
  );
}
