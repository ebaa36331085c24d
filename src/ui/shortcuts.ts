import { runCommand, type Command } from './command.ts';
import { COMMANDS } from './commands.ts';
import { isFreeKey } from './free-key.ts';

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

export function runShortcut(event: KeyboardEvent): void {
  if (!isFreeKey(event)) return;
  const pressed = shortcutOf(event);
  const command = [...ofMode, ...Object.values<Command>(COMMANDS)].find(({ shortcuts }) => shortcuts.includes(pressed));
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) runCommand(command);
}
