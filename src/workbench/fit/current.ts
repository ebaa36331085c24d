/** The one fit that a workbench may have on the GPU, and this tab's claim on its checkpoint. */
import type { NodeId } from '../../scene/document.ts';
import { claimFit, type SceneClaim } from '../../storage/scene-claim.ts';
import { hidePhoto } from '../view/camera.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { FitSession } from './session.ts';
import { fitStore } from './store.ts';

interface Fitting {
  session?: FitSession;
  isBeginning: boolean;
  /** Nodes whose checkpoint has been looked for. */
  readonly tried: Set<NodeId>;
  /** It outlasts a session that a lost device ends, so that no other tab takes the fit meanwhile. */
  claim?: SceneClaim;
}

export const fittingOf = perWorkbench((): Fitting => ({ isBeginning: false, tried: new Set() }));

export function isBusy(workbench: Workbench): boolean {
  const { isBeginning, session } = fittingOf(workbench);
  return isBeginning || (session !== undefined && !session.isOver);
}

export function releaseClaim(workbench: Workbench): void {
  const fitting = fittingOf(workbench);
  fitting.claim?.release();
  fitting.claim = undefined;
}

/** Whether this tab is now the one that writes the node's checkpoint. */
export async function hold(workbench: Workbench, node: NodeId): Promise<boolean> {
  const fitting = fittingOf(workbench);
  if (fitting.claim?.id !== node) releaseClaim(workbench);
  fitting.claim ??= await claimFit(node);
  return fitting.claim !== undefined;
}

/** One capture at a time is on the GPU, so no other fit may begin during `work`. */
export async function exclusively<Result>(
  workbench: Workbench,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const fitting = fittingOf(workbench);
  if (isBusy(workbench)) throw new Error(`${name}: another capture is being fitted. Finish or delete that one first.`);
  fitting.isBeginning = true;
  try {
    return await work();
  } finally {
    fitting.isBeginning = false;
  }
}

export async function close(workbench: Workbench): Promise<void> {
  const fitting = fittingOf(workbench);
  const closing = fitting.session;
  await closing?.close();
  if (fitting.session !== closing) return;
  if (closing) fitting.tried.delete(closing.node);
  fitting.session = undefined;
  hidePhoto(workbench);
  fitStore(workbench).setState({ status: undefined, shown: undefined });
}
