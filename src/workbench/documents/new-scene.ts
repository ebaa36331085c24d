import { DEFAULT_POSE, EMPTY_SCENE } from '../../scene/document.ts';
import { showAlert } from '../../scene/notices.ts';
import { edit } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { forgetAddress } from './address.ts';
import { isUnsaved, leaveScene, whileOpening } from './document.ts';
import { trackWork } from '../idle.ts';

/** Starts an empty scene. The old one stays saved, and is one undo away. */
export function newScene(): Promise<void> {
  const start = async (): Promise<void> => {
    await leaveScene();
    if (isUnsaved()) showAlert('The earlier scene is not saved. Undo brings it back until this tab closes.', 'warning');
    forgetAddress();
    edit('New scene', () => EMPTY_SCENE);
    sessionStore.setState({ camera: DEFAULT_POSE, timeline: undefined, playing: false });
  };
  return trackWork(whileOpening(start));
}
