import { poseInWorld } from '../../scene/anchors.ts';
import { newId } from '../../scene/document.ts';
import { addItems, updateItem } from '../../scene/edits.ts';
import { numberedName, valueIn, type ItemId } from '../../scene/items.ts';
import { DocumentError } from '../../scene/parse.ts';
import { STANDARD_VIEWS, standardPose, type StandardView } from '../../scene/view-pose.ts';
import type { Workbench } from '../workbench.ts';

export function saveView(workbench: Workbench, name = numberedName('View', workbench.scene.savedViews)): ItemId {
  const id = newId();
  workbench.history.edit(
    `Save ${name}`,
    addItems('savedViews', [{ id, name, camera: workbench.session.getState().camera }]),
  );
  return id;
}

/** Saves the camera as it is now in place of a saved view. */
export function resaveView(workbench: Workbench, id: ItemId): void {
  const { name } = valueIn(workbench.scene, 'savedViews', id);
  workbench.history.edit(
    `Save ${name} again`,
    updateItem('savedViews', id, { camera: workbench.session.getState().camera, node: undefined }),
  );
}

/** Their order is that of a video's path. */
export function moveView(workbench: Workbench, id: ItemId, index: number): void {
  const view = valueIn(workbench.scene, 'savedViews', id);
  workbench.history.edit(`Move ${view.name} in the list`, (scene) => {
    const savedViews = scene.savedViews.filter((other) => other !== view).toSpliced(Math.max(0, index), 0, view);
    return savedViews.indexOf(view) === scene.savedViews.indexOf(view) ? scene : { ...scene, savedViews };
  });
}

export function goToView(workbench: Workbench, id: ItemId): void {
  workbench.session.setState({ camera: poseInWorld(workbench.scene, valueIn(workbench.scene, 'savedViews', id)) });
}

export function lookFrom(workbench: Workbench, view: StandardView): void {
  if (!Object.hasOwn(STANDARD_VIEWS, view)) {
    throw new DocumentError(`The view must be one of ${Object.keys(STANDARD_VIEWS).join(', ')}.`);
  }
  workbench.session.setState(({ camera }) => ({ camera: standardPose(camera, view) }));
}
