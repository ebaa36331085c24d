import { DEFAULT_REMESH_SETTINGS } from '../../geometry/meshes/remesh-settings.ts';
import { watch } from '../../runtime/watch.ts';
import type { Workbench } from '../workbench.ts';

/**
 * Compiles the remesher in the background once the scene has a mesh, since that takes longer than a remesh does. Without
 * a graphics card it would slow the page down, so it then waits until it is needed.
 */
export function readyRemeshForMeshes({ session, runtime }: Workbench): void {
  const hasMesh = (): boolean => Object.values(session.getState().assets).some(({ triangles }) => triangles > 0);
  const stop = watch({ sources: [session], inputs: () => [session.getState().assets] }, () => {
    const gpu = runtime.liveEngine?.gpu;
    if (!gpu || gpu.adapter.software || !hasMesh()) return;
    stop();
    // What fails here fails again, and is reported, in the first remesh.
    Promise.all([import('./warm-remesh.ts'), import('./remake-triangles.ts'), runtime.liveEngine!.frames.caughtUp()])
      .then(([{ warmRemesh }]) => warmRemesh(gpu, DEFAULT_REMESH_SETTINGS))
      .catch(() => undefined);
  });
}
