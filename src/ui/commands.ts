import { Folder, Magnet, Redo2, Undo2 } from 'lucide-react';
import { KIND_NAMES } from '../scene/item-kinds.ts';
import { groupItems } from '../workbench/editing/organise.ts';
import { setSnapping } from '../workbench/editing/snapping.ts';
import { selectLess } from '../workbench/parts/select-parts.ts';
import type { Tool } from '../workbench/session.ts';
import { setTime, stepFrames, togglePlaying } from '../runtime/playback.ts';
import { runCommand, type Command } from './command.ts';
import { FILE_COMMANDS } from './file-commands.ts';
import { lookOf } from './item-looks.ts';
import { OBJECT_COMMANDS } from './object-commands.ts';
import { usePage } from './page-store.ts';
import { workbench } from './page-workbench.ts';
import { PANEL_COMMANDS } from './panel-commands.ts';
import { SELECTION_COMMANDS } from './selection-commands.ts';
import { FINISH_COMMANDS, MESH_VIEW_COMMANDS } from './shading-commands.ts';
import { TOOL_NAMES, TOOLS } from './stage/tools.tsx';
import { VIEW_COMMANDS } from './view-commands.ts';

/** At the row that the list points to, if the list has the focus, and else in the middle of the viewport. */
function openMenuByKeys(): void {
  const row = document.getElementById(document.activeElement?.getAttribute('aria-activedescendant') ?? '');
  const box = (row ?? document.querySelector('.stage'))?.getBoundingClientRect();
  if (box) usePage.setState({ menuAt: { x: box.x + box.width / 2, y: box.y + box.height / 2 } });
}

const GENERAL_COMMANDS = {
  undo: { label: 'Undo', icon: Undo2, shortcuts: ['Mod+Z'], repeats: true, run: () => void workbench.history.undo() },
  redo: {
    label: 'Redo',
    icon: Redo2,
    shortcuts: ['Mod+Shift+Z', 'Mod+Y'],
    repeats: true,
    run: () => void workbench.history.redo(),
  },
  deselect: { label: 'Deselect', shortcuts: ['Escape'], run: () => selectLess(workbench) },
  menu: { label: 'Context menu', shortcuts: ['Shift+F10', 'ContextMenu'], run: openMenuByKeys },
} satisfies Record<string, Command>;

const TOOL_COMMANDS = {
  ...(Object.fromEntries(
    TOOL_NAMES.map((tool): [Tool, Command] => [
      tool,
      {
        label: TOOLS[tool].label,
        icon: TOOLS[tool].icon,
        shortcuts: [TOOLS[tool].shortcut],
        enabled: () => TOOLS[tool].offered?.(workbench.session.getState()) ?? true,
        run: () => workbench.session.setState({ tool }),
      },
    ]),
  ) as Record<Tool, Command>),
  snap: {
    label: 'Snap',
    icon: Magnet,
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

const ADD_COMMANDS: Record<string, Command> = Object.fromEntries(
  [
    ...KIND_NAMES.flatMap((list) => lookOf(list)?.additions ?? []),
    { label: 'Empty group', icon: Folder, add: () => groupItems(workbench, []) },
  ].map(({ label, icon, add }) => [label, { label, icon, shortcuts: [], run: add }]),
);

/**
 * Every command of the page, by its heading in the palette and in the sheet of shortcuts. The splat tool's own commands
 * load with that tool, from `splats/commands.ts`.
 */
export const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, Command>>>> = {
  Object: OBJECT_COMMANDS,
  File: FILE_COMMANDS,
  General: GENERAL_COMMANDS,
  Tools: TOOL_COMMANDS,
  Selection: SELECTION_COMMANDS,
  Views: VIEW_COMMANDS,
  Shading: { ...FINISH_COMMANDS, ...MESH_VIEW_COMMANDS },
  Add: ADD_COMMANDS,
  Animation: ANIMATION_COMMANDS,
  Panels: PANEL_COMMANDS,
};

/** The same by name, for buttons and menus. */
export const COMMANDS = {
  ...OBJECT_COMMANDS,
  ...FILE_COMMANDS,
  ...PANEL_COMMANDS,
  ...GENERAL_COMMANDS,
  ...TOOL_COMMANDS,
  ...SELECTION_COMMANDS,
  ...VIEW_COMMANDS,
  ...ANIMATION_COMMANDS,
};

/** The props of an `IconButton` that runs a command. */
export const buttonFor = (command: Command): { label: string; shortcut: string; onClick: () => void } => ({
  label: command.labelNow?.() ?? command.label,
  shortcut: command.shortcuts[0],
  onClick: () => runCommand(command),
});
