import type { SceneRuntime } from '../../runtime/scene-runtime.ts';
import type { CameraPose } from '../../scene/document.ts';
import { keepSelectionPresent } from '../selection.ts';
import { carryCameraWithWorld } from '../view/camera.ts';
import { Workbench } from '../workbench.ts';
import { scriptingApi, type Tessera } from './tessera.ts';

export interface Attached {
  readonly api: Tessera;
  deriveGround(start: CameraPose): Promise<Blob | undefined>;
}

/** What a viewer's page needs of a workbench, over the runtime that it has running. Nothing is saved. */
export function attachWorkbench(runtime: SceneRuntime): Attached {
  const workbench = new Workbench(runtime);
  keepSelectionPresent(workbench);
  carryCameraWithWorld(workbench);
  return {
    api: scriptingApi(workbench),
    deriveGround: async (start) => (await import('../sharing/collision.ts')).deriveCollision(workbench, start),
  };
}
