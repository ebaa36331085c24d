import {
  BoxSelect,
  Box,
  Brush,
  Circle,
  Copy,
  EyeOff,
  Lasso,
  Lock,
  Move,
  Pipette,
  Rotate3d,
  Scaling,
  Scissors,
  Trash2,
  type LucideIcon,
} from 'lucide-react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { poseFraming } from '../../scene/view-camera.ts';
import { BRUSH_PX, splatToolStore, type SplatTool } from '../../viewport/splat-tools/store.ts';
import { chooseSplatTool } from '../../viewport/splat-tools/tools.ts';
import { takeUpVolume } from '../../viewport/splat-tools/volume-tool.ts';
import { setCamera } from '../../workbench/view/camera.ts';
import { viewportAspect } from '../../workbench/view/frames.ts';
import { frameNodes } from '../../workbench/view/framing.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import * as splats from '../../workbench/splats/actions.ts';
import { splatSelectionStore } from '../../workbench/splats/selection.ts';
import { splatSummaryStore } from '../../workbench/splats/summary.ts';
import type { Command } from '../command.ts';

export interface IconCommand extends Command {
  readonly icon: LucideIcon;
}

const toolCommand = (tool: SplatTool, label: string, icon: LucideIcon, key: string): IconCommand => ({
  label,
  icon,
  shortcuts: [key],
  run: () => chooseSplatTool(tool),
});

export const SELECTING_TOOLS = {
  rectangle: toolCommand('rectangle', 'Rectangle', BoxSelect, 'R'),
  lasso: toolCommand('lasso', 'Lasso', Lasso, 'L'),
  brush: toolCommand('brush', 'Brush', Brush, 'B'),
  sphere: toolCommand('sphere', 'Sphere', Circle, 'O'),
  box: toolCommand('box', 'Box', Box, 'X'),
  color: toolCommand('color', 'Colour', Pipette, 'I'),
};

export const MOVING_TOOLS = {
  move: toolCommand('move', 'Move splats', Move, 'W'),
  rotate: toolCommand('rotate', 'Rotate splats', Rotate3d, 'E'),
  scale: toolCommand('scale', 'Scale splats', Scaling, 'T'),
};

/** An action is meant for what shows as selected, so a sphere or a box that is still being placed counts. */
const acting = (action: () => Promise<unknown>) => (): void => {
  takeUpVolume();
  void alertOnFailure(action());
};

function resizeBrush(factor: number): void {
  const brushPx = Math.round(splatToolStore.getState().brushPx * factor + Math.sign(factor - 1) / 2);
  splatToolStore.setState({ brushPx: clamp(brushPx, BRUSH_PX.min, BRUSH_PX.max) });
}

function frameSelected(): void {
  const { selectionBounds } = splatSummaryStore.getState();
  if (bounds.isEmpty(selectionBounds)) frameNodes();
  else setCamera(poseFraming(selectionBounds, sessionStore.getState().camera, viewportAspect()));
}

/** One thing at a time: a preview, a tool that waits for something, the selection, and at last the editing itself. */
function backOut(): void {
  if (splatSelectionStore.getState().floaters) void splats.endFloaterPreview();
  else if (['level', 'ruler', 'sphere', 'box'].includes(splatToolStore.getState().tool)) chooseSplatTool('rectangle');
  else if (splatSummaryStore.getState().selected > 0) void alertOnFailure(splats.deselectSplats());
  else sessionStore.setState({ tool: 'move' });
}

/** While floaters are marked, it is they that show as chosen. */
const deleteShown = (): Promise<number> =>
  splatSelectionStore.getState().floaters ? splats.removeFloaters() : splats.deleteSplats();

export const SPLAT_ACTIONS = {
  all: { label: 'Select all splats', shortcuts: ['Mod+A'], run: acting(() => splats.selectSplats({ shape: 'all' })) },
  none: { label: 'Select no splats', shortcuts: ['Mod+Shift+A', 'Alt+A'], run: acting(splats.deselectSplats) },
  invert: { label: 'Invert the selection', shortcuts: ['Mod+I'], run: acting(splats.invertSplatSelection) },
  grow: { label: 'Grow the selection', shortcuts: ['G'], run: acting(splats.growSplatSelection) },
  delete: { label: 'Delete splats', icon: Trash2, shortcuts: ['Delete', 'Backspace'], run: acting(deleteShown) },
  hide: { label: 'Hide splats', icon: EyeOff, shortcuts: ['H'], run: acting(splats.hideSplats) },
  unhide: { label: 'Unhide splats', shortcuts: ['Shift+H'], run: acting(splats.unhideSplats) },
  lock: { label: 'Lock splats', icon: Lock, shortcuts: ['K'], run: acting(splats.lockSplats) },
  unlock: { label: 'Unlock splats', shortcuts: ['Shift+K'], run: acting(splats.unlockSplats) },
  duplicate: { label: 'Duplicate splats', icon: Copy, shortcuts: ['Mod+D'], run: acting(splats.duplicateSplats) },
  separate: { label: 'Separate splats', icon: Scissors, shortcuts: ['P'], run: acting(splats.separateSplats) },
  smaller: { label: 'Smaller brush', shortcuts: ['['], repeats: true, run: () => resizeBrush(1 / 1.15) },
  larger: { label: 'Larger brush', shortcuts: [']'], repeats: true, run: () => resizeBrush(1.15) },
  frame: { label: 'Frame selected splats', shortcuts: ['F'], run: frameSelected },
  back: { label: 'Cancel, deselect or leave', shortcuts: ['Escape'], run: backOut },
} satisfies Record<string, Command>;

/** They take the place of the page's own while splats are edited. */
export const SPLAT_COMMANDS: readonly Command[] = Object.values({
  ...SELECTING_TOOLS,
  ...MOVING_TOOLS,
  ...SPLAT_ACTIONS,
});
