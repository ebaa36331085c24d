import { withName } from '../../runtime/jobs.ts';
import { keptCaptureOf, readKeptCapture } from '../poses/kept-capture.ts';
import { hidePhoto } from '../view/camera.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { fittedNode } from './node.ts';
import { fitStore, selectedCapture } from './store.ts';

/** Those that this browser lacks or cannot read. */
const missingCaptures = perWorkbench(() => new Set<string>());

/** Shows the capture of the selected node, or if none is shown, of the last node that has one. */
export async function showFinished(workbench: Workbench, isFitting: () => boolean): Promise<void> {
  const [store, missing] = [fitStore(workbench), missingCaptures(workbench)];
  const { status } = store.getState();
  const current = status && fittedNode(workbench, status.node);
  if (status && !current) {
    hidePhoto(workbench);
    store.setState({ status: undefined, shown: undefined });
  }
  const node =
    selectedCapture(workbench) ??
    current ??
    workbench.scene.nodes.findLast(({ capture }) => capture && !missing.has(capture));
  if (!node?.capture || node === current || missing.has(node.capture)) return;
  missing.add(node.capture);
  const kept = await keptCaptureOf(workbench, node).catch((error: unknown) =>
    Promise.reject(withName(node.name, error)),
  );
  if (!kept) return;
  const shown = await readKeptCapture(kept);
  missing.delete(node.capture);
  const { splats } = await workbench.runtime.models.read(node.asset);
  if (isFitting()) return;
  const { name, settings, step, seconds, losses, scores, estimates } = kept.state;
  const figures = { name, settings, step, seconds, losses, scores, estimates, splats: splats[0]?.count ?? 0 };
  hidePhoto(workbench);
  store.setState({ shown, showsCameras: false, status: { ...figures, node: node.id, state: 'done', warnings: [] } });
}
