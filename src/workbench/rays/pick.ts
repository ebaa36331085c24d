import type { SurfacePoint } from '../../runtime/rays/picker.ts';
import { setCamera } from '../view/camera.ts';
import type { Workbench } from '../workbench.ts';

/** The nearest surface at a point of the viewport, in its own pixels from the top left. */
export const pick = (workbench: Workbench, xPx: number, yPx: number): Promise<SurfacePoint | undefined> =>
  workbench.jobs.track(workbench.runtime.engine().then(({ picker }) => picker.pick(xPx, yPx)));

/** Turns the camera to the surface at a point of the viewport, which it then orbits. */
export async function focusAt(workbench: Workbench, xPx: number, yPx: number): Promise<SurfacePoint | undefined> {
  const hit = await pick(workbench, xPx, yPx);
  if (hit) setCamera(workbench, { target: hit.point });
  return hit;
}
