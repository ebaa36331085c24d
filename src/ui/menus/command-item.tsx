import type { ReactNode } from 'react';
import { canRun, runCommand, type Command } from '../command.ts';
import { MenuItem } from '../widgets/menu.tsx';

/** Nothing, if the command cannot run now. */
export function CommandItem({ command }: { command: Command }): ReactNode {
  if (!canRun(command)) return null;
  return (
    <MenuItem icon={command.icon} shortcut={command.shortcuts[0]} onClick={() => runCommand(command)}>
      {command.labelNow?.() ?? command.label}
    </MenuItem>
  );
}
