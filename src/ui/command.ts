import type { LucideIcon } from 'lucide-react';
import { attempt } from './attempt.ts';
import { workbench } from './page-workbench.ts';

/** Something that a user can do. Buttons, menus, keys and the palette all take their name and their action from one. */
export interface Command {
  readonly label: string;
  /** For a menu, where it can say which way a switch will go. */
  readonly labelNow?: () => string;
  readonly icon?: LucideIcon;
  /** Other words by which the palette finds it. */
  readonly keywords?: string;
  /** Such as "Mod+Shift+Z". The first is the one to show. */
  readonly shortcuts: readonly string[];
  /** Whether holding the keys runs it again and again. */
  readonly repeats?: boolean;
  readonly enabled?: () => boolean;
  /** What the palette says while it cannot run, such as "Select a mesh". */
  readonly needs?: string;
  readonly run: () => unknown;
}

export const canRun = (command: Command): boolean => command.enabled?.() ?? true;

export function runCommand(command: Command): void {
  if (canRun(command)) attempt(command.run);
}

/** A command without a shortcut that is of no use in an empty scene. */
export const withScene = (command: Omit<Command, 'shortcuts'>): Command => ({
  shortcuts: [],
  needs: 'Open something first',
  enabled: () => workbench.scene.nodes.length > 0,
  ...command,
});
