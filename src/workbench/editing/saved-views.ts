import { poseInWorld } from '../../scene/anchors.ts';
import { newId } from '../../scene/document.ts';
import { addItems, updateItem } from '../../scene/edits.ts';
import { numberedName, valueIn, type ItemId } from '../../scene/items.ts';
import { DocumentError } from '../../scene/parse.ts';
import { currentScene, edit } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { STANDARD_VIEWS, standardPose, type StandardView } from '../../scene/view-pose.ts';

export function saveView(name = numberedName('View', currentScene().savedViews)): ItemId {
  const id = newId();
  edit(`Save ${name}`, addItems('savedViews', [{ id, name, camera: sessionStore.getState().camera }]));
  return id;
}

/** Saves the camera as it is now in place of a saved view. */
export function resaveView(id: ItemId): void {
  const { name } = valueIn(currentScene(), 'savedViews', id);
  edit(`Save ${name} again`, updateItem('savedViews', id, { camera: sessionStore.getState().camera, node: undefined }));
}

/** Their order is that of a video's path. */
export function moveView(id: ItemId, index: number): void {
  const view = valueIn(currentScene(), 'savedViews', id);
  edit(`Move ${view.name} in the list`, (scene) => {
    const savedViews = scene.savedViews.filter((other) => other !== view).toSpliced(Math.max(0, index), 0, view);
    return savedViews.indexOf(view) === scene.savedViews.indexOf(view) ? scene : { ...scene, savedViews };
  });
}

export function goToView(id: ItemId): void {
  sessionStore.setState({ camera: poseInWorld(currentScene(), valueIn(currentScene(), 'savedViews', id)) });
}

export function lookFrom(view: StandardView): void {
  if (!Object.hasOwn(STANDARD_VIEWS, view)) {
    throw new DocumentError(`The view must be one of ${Object.keys(STANDARD_VIEWS).join(', ')}.`);
  }
  sessionStore.setState(({ camera }) => ({ camera: standardPose(camera, view) }));
}
