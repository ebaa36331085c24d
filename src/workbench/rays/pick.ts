import type { SurfacePoint } from '../../runtime/rays/picker.ts';
import { nodeById } from '../../scene/edits.ts';
import { select, toggleSelected } from '../selection.ts';
import { setCamera } from '../view/camera.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

/** The nearest surface at a point of the viewport, in its own pixels from the top left. */
export const pick = (workbench: Workbench, xPx: number, yPx: number): Promise<SurfacePoint | undefined> =>
  workbench.jobs.track(workbench.runtime.engine().then(({ picker }) => picker.pick(xPx, yPx)));

/** A locked object takes no clicks. */
function selectHit(workbench: Workbench, hit: SurfacePoint | undefined, extend: boolean): void {
  const ids =
    hit && !workbench.session.getState().viewOnly && !nodeById(workbench.scene, hit.node).locked ? [hit.node] : [];
  if (extend) ids.forEach((id) => toggleSelected(workbench, id));
  else select(workbench, ids);
}

type ClickHandler = (hit: SurfacePoint | undefined) => void;

const clicksOf = perWorkbench((): { taker?: ClickHandler } => ({}));

/** Sends the viewport's clicks to `handle`, in place of selecting, until the function that it returns is called. */
export function takeClicks(workbench: Workbench, handle: ClickHandler): () => void {
  const clicks = clicksOf(workbench);
  clicks.taker = handle;
  return () => void (clicks.taker = clicks.taker === handle ? undefined : clicks.taker);
}

export async function clickAt(workbench: Workbench, xPx: number, yPx: number, extend = false): Promise<void> {
  const hit = await pick(workbench, xPx, yPx);
  const { taker } = clicksOf(workbench);
  if (taker) taker(hit);
  else selectHit(workbench, hit, extend);
}

/** Turns the camera to the surface at a point of the viewport, which it then orbits. */
export async function focusAt(workbench: Workbench, xPx: number, yPx: number): Promise<SurfacePoint | undefined> {
  const hit = await pick(workbench, xPx, yPx);
  if (hit) setCamera(workbench, { target: hit.point });
  return hit;
}
