import { BookmarkPlus, Focus, Maximize } from 'lucide-react';
import { poseInWorld } from '../scene/anchors.ts';
import type { StandardView } from '../scene/view-pose.ts';
import { moveCamera } from '../viewport/move-camera.ts';
import { goToView, lookFrom, saveView } from '../workbench/editing/saved-views.ts';
import { frameParts } from '../workbench/parts/select-parts.ts';
import { frameItems } from '../workbench/view/framing.ts';
import { toggleTracing } from '../workbench/view/trace.ts';
import type { Command } from './command.ts';
import { workbench } from './page-workbench.ts';

const standard = (view: StandardView, label: string, key: string): Command => ({
  label,
  shortcuts: [key],
  run: () => lookFrom(workbench, view),
});

/** Goes on from the saved view that the camera is at, or else from the list's end. */
function stepThrough(label: string, key: string, by: 1 | -1): Command {
  const run = (): void => {
    const [scene, pose] = [workbench.scene, JSON.stringify(workbench.session.getState().camera)];
    const views = by > 0 ? scene.savedViews : scene.savedViews.toReversed();
    const at = views.findLastIndex((view) => JSON.stringify(poseInWorld(scene, view)) === pose);
    goToView(workbench, views[(at + 1) % views.length].id);
  };
  return {
    label,
    shortcuts: [key],
    repeats: true,
    needs: 'Save a view first',
    enabled: () => workbench.scene.savedViews.length > 0,
    run,
  };
}

export const STANDARD_VIEW_COMMANDS = {
  front: standard('front', 'Front', '1'),
  back: standard('back', 'Back', '2'),
  right: standard('right', 'Right', '3'),
  left: standard('left', 'Left', '4'),
  top: standard('top', 'Top', '7'),
  bottom: standard('bottom', 'Bottom', '8'),
};

export const VIEW_COMMANDS = {
  frame: {
    label: 'Frame',
    icon: Focus,
    shortcuts: ['F'],
    run() {
      const { selection, selectedParts } = workbench.session.getState();
      if (selectedParts) frameParts(workbench, selectedParts);
      else frameItems(workbench, selection);
    },
  },
  frameAll: {
    label: 'Frame everything',
    icon: Maximize,
    shortcuts: ['Shift+F'],
    run: () => frameItems(workbench),
  },
  ...STANDARD_VIEW_COMMANDS,
  orthographic: {
    label: 'Orthographic',
    shortcuts: ['5'],
    run: () => moveCamera(workbench, (pose) => ({ ...pose, orthographic: !pose.orthographic || undefined })),
  },
  trace: { label: 'Path tracing', shortcuts: ['T'], run: () => toggleTracing(workbench) },
  saveView: { label: 'Save this view', icon: BookmarkPlus, shortcuts: ['Shift+V'], run: () => saveView(workbench) },
  previousView: stepThrough('Previous saved view', '[', -1),
  nextView: stepThrough('Next saved view', ']', 1),
} satisfies Record<string, Command>;
