import { Keyboard } from 'lucide-react';
import { setSnapping } from '../workbench/editing/snapping.ts';
import { selectLess } from '../workbench/parts/select-parts.ts';
import type { Tool } from '../workbench/session.ts';
import { setTime, stepFrames, togglePlaying } from '../runtime/playback.ts';
import { runCommand, type Command } from './command.ts';
import { chooseFiles } from './files/file-input.tsx';
import { usePage } from './page-store.ts';
import { workbench } from './page-workbench.ts';
import { SELECTION_COMMANDS } from './selection-commands.ts';
import { TOOL_NAMES, TOOLS } from './stage/tools.tsx';
import { VIEW_COMMANDS } from './view-commands.ts';

/** At the row that the list points to, if the list has the focus, and else in the middle of the viewport. */
function openMenuByKeys(): void {
  const row = document.getElementById(document.activeElement?.getAttribute('aria-activedescendant') ?? '');
  const box = (row ?? document.querySelector('.stage'))?.getBoundingClientRect();
  if (box) usePage.setState({ menuAt: { x: box.x + box.width / 2, y: box.y + box.height / 2 } });
}

const GENERAL_COMMANDS = {
  open: { label: 'Open files…', shortcuts: ['Mod+O'], run: () => chooseFiles('files') },
  undo: { label: 'Undo', shortcuts: ['Mod+Z'], repeats: true, run: () => void workbench.history.undo() },
  redo: { label: 'Redo', shortcuts: ['Mod+Shift+Z', 'Mod+Y'], repeats: true, run: () => void workbench.history.redo() },
  deselect: { label: 'Deselect', shortcuts: ['Escape'], run: () => selectLess(workbench) },
  menu: { label: 'Context menu', shortcuts: ['Shift+F10', 'ContextMenu'], run: openMenuByKeys },
  shortcuts: {
    label: 'Keyboard shortcuts',
    icon: Keyboard,
    shortcuts: ['?'],
    run: () => usePage.setState({ showsShortcuts: true }),
  },
} satisfies Record<string, Command>;

const TOOL_COMMANDS = {
  ...(Object.fromEntries(
    TOOL_NAMES.map((tool): [Tool, Command] => [
      tool,
      {
        label: TOOLS[tool].label,
        shortcuts: [TOOLS[tool].shortcut],
        enabled: () => TOOLS[tool].offered?.(workbench.session.getState()) ?? true,
        run: () => workbench.session.setState({ tool }),
      },
    ]),
  ) as Record<Tool, Command>),
  snap: {
    label: 'Snap',
    shortcuts: ['Shift+S'],
    run: () => setSnapping(workbench, { on: !workbench.session.getState().snapping.on }),
  },
};

const ANIMATION_COMMANDS = {
  play: { label: 'Play or pause', shortcuts: ['Space'], run: () => togglePlaying(workbench.runtime) },
  rest: {
    label: 'Stop, in the rest pose',
    shortcuts: ['Shift+Space'],
    run: () => setTime(workbench.runtime),
  },
  previousFrame: {
    label: 'Previous frame',
    shortcuts: [','],
    repeats: true,
    run: () => stepFrames(workbench.runtime, -1),
  },
  nextFrame: {
    label: 'Next frame',
    shortcuts: ['.'],
    repeats: true,
    run: () => stepFrames(workbench.runtime, 1),
  },
} satisfies Record<string, Command>;

/** By their headings in the sheet of shortcuts. */
export const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, Command>>>> = {
  General: GENERAL_COMMANDS,
  Tools: TOOL_COMMANDS,
  Selection: SELECTION_COMMANDS,
  Views: VIEW_COMMANDS,
  Animation: ANIMATION_COMMANDS,
};

/** Whatever has a shortcut. Buttons take their name, tooltip and action from here, so the three cannot disagree. */
export const COMMANDS = {
  ...GENERAL_COMMANDS,
  ...TOOL_COMMANDS,
  ...SELECTION_COMMANDS,
  ...VIEW_COMMANDS,
  ...ANIMATION_COMMANDS,
};

/** The props of an `IconButton` that runs a command. */
export const buttonFor = (command: Command): { label: string; shortcut: string; onClick: () => void } => ({
  label: command.label,
  shortcut: command.shortcuts[0],
  onClick: () => runCommand(command),
});
