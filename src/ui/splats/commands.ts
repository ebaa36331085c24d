import {
  Box,
  BoxSelect,
  Brush,
  Circle,
  Combine,
  Copy,
  EyeOff,
  Lasso,
  Lock,
  Mountain,
  Move,
  Pipette,
  Rotate3d,
  Ruler,
  Scaling,
  Scissors,
  Trash2,
  type LucideIcon,
} from 'lucide-react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { poseFraming } from '../../scene/view-camera.ts';
import { BRUSH_PX, splatToolStore, type SplatTool } from '../../viewport/splat-tools/store.ts';
import { chooseSplatTool } from '../../viewport/splat-tools/tools.ts';
import { takeUpVolume } from '../../viewport/splat-tools/volume-tool.ts';
import * as splats from '../../workbench/splats/actions.ts';
import { splatStore } from '../../workbench/splats/store.ts';
import { setCamera } from '../../workbench/view/camera.ts';
import { frameItems } from '../../workbench/view/framing.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import type { Command } from '../command.ts';
import { workbench } from '../page-workbench.ts';

export interface IconCommand extends Command {
  readonly icon: LucideIcon;
}

const toolCommand = (tool: SplatTool, label: string, icon: LucideIcon, ...shortcuts: string[]): IconCommand => ({
  label,
  icon,
  shortcuts,
  run: () => chooseSplatTool(workbench, tool),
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

export const ALIGNING_TOOLS = {
  level: toolCommand('level', 'Level by three points', Mountain),
  ruler: toolCommand('ruler', 'Set scale by a known length', Ruler),
};

/** An action is meant for what shows as selected, so a sphere or a box that is still being placed counts. */
const acting = (action: (workbench: Workbench) => Promise<unknown>) => (): void => {
  takeUpVolume(workbench);
  void workbench.jobs.alertOnFailure(action(workbench));
};

function resizeBrush(factor: number): void {
  const brushPx = Math.round(splatToolStore(workbench).getState().brushPx * factor + Math.sign(factor - 1) / 2);
  splatToolStore(workbench).setState({ brushPx: clamp(brushPx, BRUSH_PX.min, BRUSH_PX.max) });
}

function frameSelected(): void {
  const { selectionBounds } = splatStore(workbench).getState().summary;
  if (bounds.isEmpty(selectionBounds)) frameItems(workbench);
  else
    setCamera(
      workbench,
      poseFraming(selectionBounds, workbench.session.getState().camera, workbench.runtime.screen.aspect),
    );
}

/** One thing at a time: a preview, a tool that waits for something, the selection, and at last the editing itself. */
function backOut(): void {
  if (splatStore(workbench).getState().floaters) void splats.endFloaterPreview(workbench);
  else if (['level', 'ruler', 'sphere', 'box'].includes(splatToolStore(workbench).getState().tool))
    chooseSplatTool(workbench, 'rectangle');
  else if (splatStore(workbench).getState().summary.selected > 0)
    void workbench.jobs.alertOnFailure(splats.deselectSplats(workbench));
  else workbench.session.setState({ tool: 'move' });
}

/** While floaters are marked, it is they that show as chosen. */
const deleteShown = (): Promise<number> =>
  splatStore(workbench).getState().floaters ? splats.removeFloaters(workbench) : splats.deleteSplats(workbench);

export const SPLAT_ACTIONS = {
  all: {
    label: 'Select all splats',
    shortcuts: ['Mod+A'],
    run: acting(() => splats.selectSplats(workbench, { shape: 'all' })),
  },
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
  merge: {
    label: 'Merge the objects into one',
    icon: Combine,
    shortcuts: [],
    run: () => workbench.jobs.alertOnFailure(splats.mergeSplats(workbench)),
  },
  restore: {
    label: 'Restore deleted and cropped splats',
    shortcuts: [],
    run: () => workbench.jobs.alertOnFailure(splats.restoreSplats(workbench)),
  },
  smaller: { label: 'Smaller brush', shortcuts: ['['], repeats: true, run: () => resizeBrush(1 / 1.15) },
  larger: { label: 'Larger brush', shortcuts: [']'], repeats: true, run: () => resizeBrush(1.15) },
  frame: { label: 'Frame selected splats', shortcuts: ['F'], run: frameSelected },
  back: { label: 'Cancel, deselect or leave', shortcuts: ['Escape'], run: backOut },
} satisfies Record<string, Command>;

/** They take the place of the page's own while splats are edited. */
export const SPLAT_COMMANDS: readonly Command[] = Object.values({
  ...SELECTING_TOOLS,
  ...MOVING_TOOLS,
  ...ALIGNING_TOOLS,
  ...SPLAT_ACTIONS,
});
