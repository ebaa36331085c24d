import { watch } from '../../runtime/watch.ts';
import type { Workbench } from '../workbench.ts';

/**
 * Gets ready for a remesh in the background, once something has opened and is in the picture. Compiling takes longer
 * than a remesh does. Without a graphics card this would slow the page down, so it then waits until it is needed.
 */
export function readyRemeshInBackground(workbench: Workbench): void {
  const { session, runtime } = workbench;
  const kindsOpen = (): boolean[] => {
    const assets = runtime.liveEngine?.frames.objects.length ? Object.values(session.getState().assets) : [];
    return [assets.some(({ triangles }) => triangles > 0), assets.some(({ splats }) => splats > 0)];
  };
  const getReady = async (): Promise<void> => {
    if (runtime.liveEngine?.gpu.adapter.software !== false || !kindsOpen().includes(true)) return;
    await runtime.liveEngine.frames.caughtUp();
    await (await import('./warm-remesh.ts')).warmForScene(workbench);
  };
  // What fails here fails again, and is reported, in the first remesh.
  watch({ sources: [session], inputs: kindsOpen }, () => void getReady().catch(() => undefined));
}
