import type { ReactNode } from 'react';
import { COMMAND_GROUPS } from '../commands.ts';
import { CommandItem } from './command-item.tsx';

export function AddItems(): ReactNode {
  return Object.values(COMMAND_GROUPS.Add).map((command) => <CommandItem key={command.label} command={command} />);
}
