import { redo, undo } from '../scene/scene-store.ts';
import { sessionStore, type Tool } from '../scene/session-store.ts';
import { deleteNodes } from '../workbench/edit-node.ts';
import { frameNodes } from '../workbench/framing.ts';
import { select } from '../workbench/select.ts';
import { setTime, stepFrames, togglePlaying } from '../workbench/timeline.ts';
import { chooseFiles } from './files/file-input.tsx';
import { TOOL_NAMES, TOOLS } from './stage/tools.tsx';

export interface Command {
  readonly label: string;
  /** Such as "Mod+Shift+Z". The first is the one to show. */
  readonly shortcuts: readonly string[];
  /** Whether holding the keys runs it again and again. */
  readonly repeats?: boolean;
  readonly run: () => void;
}

const selection = (): readonly string[] => sessionStore.getState().selection;

const toolCommands = Object.fromEntries(
  TOOL_NAMES.map((tool): [Tool, Command] => [
    tool,
    { label: TOOLS[tool].label, shortcuts: [TOOLS[tool].shortcut], run: () => sessionStore.setState({ tool }) },
  ]),
) as Record<Tool, Command>;

/** Whatever has a shortcut. Buttons take their name, tooltip and action from here, so the three cannot disagree. */
export const COMMANDS = {
  open: { label: 'Open files…', shortcuts: ['Mod+O'], run: () => chooseFiles('files') },
  undo: { label: 'Undo', shortcuts: ['Mod+Z'], repeats: true, run: () => void undo() },
  redo: { label: 'Redo', shortcuts: ['Mod+Shift+Z', 'Mod+Y'], repeats: true, run: () => void redo() },
  ...toolCommands,
  frame: { label: 'Frame', shortcuts: ['F'], run: () => frameNodes(selection()) },
  frameAll: { label: 'Frame everything', shortcuts: ['Shift+F'], run: () => frameNodes() },
  play: { label: 'Play or pause', shortcuts: ['Space'], run: togglePlaying },
  rest: { label: 'Stop, in the rest pose', shortcuts: ['Shift+Space'], run: () => setTime() },
  previousFrame: { label: 'Previous frame', shortcuts: [','], repeats: true, run: () => stepFrames(-1) },
  nextFrame: { label: 'Next frame', shortcuts: ['.'], repeats: true, run: () => stepFrames(1) },
  deselect: { label: 'Deselect', shortcuts: ['Escape'], run: () => select([]) },
  delete: { label: 'Delete', shortcuts: ['Delete', 'Backspace'], run: () => deleteNodes(selection()) },
} satisfies Record<string, Command>;

/** The props of an `IconButton` that runs a command. */
export const buttonFor = ({
  label,
  shortcuts,
  run,
}: Command): { label: string; shortcut: string; onClick: () => void } => ({
  label,
  shortcut: shortcuts[0],
  onClick: run,
});
