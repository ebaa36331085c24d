import type { LucideIcon } from 'lucide-react';
import { attempt } from './attempt.ts';

export interface Command {
  readonly label: string;
  /** For a menu, where it can say which way a switch will go. */
  readonly labelNow?: () => string;
  readonly icon?: LucideIcon;
  /** Such as "Mod+Shift+Z". The first is the one to show. */
  readonly shortcuts: readonly string[];
  /** Whether holding the keys runs it again and again. */
  readonly repeats?: boolean;
  readonly enabled?: () => boolean;
  readonly run: () => unknown;
}

export const canRun = (command: Command): boolean => command.enabled?.() ?? true;

export function runCommand(command: Command): void {
  if (canRun(command)) attempt(command.run);
}
