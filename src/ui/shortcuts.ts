import { runCommand, type Command } from './command.ts';
import { COMMAND_GROUPS } from './commands.ts';
import { isFreeKey } from './free-key.ts';
import { closeDialog, usePage } from './page-store.ts';

function shortcutOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // On a layout without Latin letters, the key's place stands for its letter.
  const letter = /^[a-z]$/i.test(key)
    ? key.toUpperCase()
    : /^\p{L}$/u.test(key)
      ? code.replace('Key', '')
      : key.replace(' ', 'Space');
  // Which signs and digits need Shift depends on the layout.
  const shifted = shiftKey && !/^[^A-Z]$/.test(letter);
  return [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shifted && 'Shift', letter].filter(Boolean).join('+');
}

let ofMode: readonly Command[] = [];

/** The commands of the chosen tool's own mode, if it has one. */
export const modeCommands = (): readonly Command[] => ofMode;

/** Puts these commands before the page's own, until the function that it returns is called. */
export function takeShortcuts(commands: readonly Command[]): () => void {
  ofMode = commands;
  return () => void (ofMode = ofMode === commands ? [] : ofMode);
}

/** Keys that are pressed before the palette's box has the focus are meant for that box, and not as shortcuts. */
function typeAhead(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey } = event;
  if (key === 'Escape') return closeDialog();
  if (ctrlKey || metaKey || (key.length > 1 && key !== 'Backspace')) return;
  event.preventDefault();
  usePage.setState(({ paletteQuery: text }) => ({
    paletteQuery: key === 'Backspace' ? text.slice(0, -1) : text + key,
  }));
}

export function runShortcut(event: KeyboardEvent): void {
  if (!isFreeKey(event)) return;
  if (usePage.getState().dialog === 'palette') return typeAhead(event);
  const pressed = shortcutOf(event);
  const ofPage = Object.values(COMMAND_GROUPS).flatMap((group) => Object.values(group));
  const command = [...ofMode, ...ofPage].find(({ shortcuts }) => shortcuts.includes(pressed));
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) runCommand(command);
}
