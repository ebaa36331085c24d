import { DEFAULT_POSE, EMPTY_SCENE } from '../../scene/document.ts';
import { leaveScene, whileOpening } from '../opening.ts';
import type { Workbench } from '../workbench.ts';
import { forgetAddress } from './address.ts';
import { isUnsaved } from './document.ts';

/** Starts an empty scene. The old one stays saved, and is one undo away. */
export function newScene(workbench: Workbench): Promise<void> {
  const start = async (): Promise<void> => {
    await leaveScene(workbench);
    if (isUnsaved(workbench))
      workbench.jobs.alert('The earlier scene is not saved. Undo brings it back until this tab closes.', 'warning');
    forgetAddress(workbench);
    workbench.history.edit('New scene', () => EMPTY_SCENE);
    workbench.session.setState({ camera: DEFAULT_POSE, timeline: undefined, playing: false });
  };
  return workbench.jobs.track(whileOpening(workbench, start));
}
