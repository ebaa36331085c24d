/** Fits that go on from their checkpoints, after a reload or a lost device. */
import { withFormerPoses } from '../../formats/capture/former-poses.ts';
import { withName } from '../../runtime/jobs.ts';
import type { NodeId } from '../../scene/document.ts';
import { loadCheckpoint } from '../../storage/fit-checkpoints.ts';
import type { Workbench } from '../workbench.ts';
import { begin } from './begin.ts';
import { close, fittingOf, hold, isBusy, releaseClaim } from './current.ts';
import { showFinished } from './finished.ts';
import { fittedNode } from './node.ts';

async function restore(workbench: Workbench, node: NodeId, name: string): Promise<void> {
  const fitting = fittingOf(workbench);
  fitting.tried.add(node);
  const saved = await loadCheckpoint(node).catch((error: unknown) => Promise.reject(withName(name, error)));
  if (!saved?.checkpoint.splats.size) return;
  if (!(await hold(workbench, node))) {
    workbench.jobs.alert(
      `${name}: another tab is fitting it. To go on here, close that tab and reload this one.`,
      'warning',
    );
    return;
  }
  const { checkpoint, files } = saved;
  const restored = await begin(workbench, {
    name: checkpoint.name,
    files: checkpoint.version === 1 ? withFormerPoses(files) : files,
    settings: () => checkpoint.settings,
    from: checkpoint,
    node,
  });
  if (!fittedNode(workbench, node)?.fitting) return close(workbench);
  if (!checkpoint.isPaused) void workbench.jobs.alertOnFailure(restored.run());
}

/** Gives up a fit whose node or device is gone, and takes up one that the scene has left unfinished. */
export async function followScene(workbench: Workbench): Promise<void> {
  const fitting = fittingOf(workbench);
  const engine = workbench.runtime.liveEngine;
  if (
    fitting.session &&
    (!fittedNode(workbench, fitting.session.node) || (!fitting.session.isOver && fitting.session.engine !== engine))
  )
    await close(workbench);
  if (fitting.claim && !fittedNode(workbench, fitting.claim.id)) releaseClaim(workbench);
  const waiting = workbench.scene.nodes.find((node) => node.fitting && !fitting.tried.has(node.id));
  if (engine && waiting && !isBusy(workbench)) await restore(workbench, waiting.id, waiting.name);
  if (!isBusy(workbench)) await showFinished(workbench, () => isBusy(workbench));
}
