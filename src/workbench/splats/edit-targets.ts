/** Crops, colours and Restore change only a node's list of edits, so they work on a streamed object of any size. */
import { decodeMask, maskCount } from '../../geometry/splats/mask-codec.ts';
import { bytesOf, editsOf, noteOrigin, withLoadedMasks } from '../../runtime/splats/stored-edits.ts';
import { isStreamed } from '../../runtime/streaming/whole.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Workbench } from '../workbench.ts';
import { inOrder, nodesInScope, NO_SPLATS, readTargets, type EditTarget, type TargetOptions } from './targets.ts';

async function streamedTarget({ runtime }: Workbench, node: SceneNode): Promise<EditTarget> {
  const edits = await withLoadedMasks(editsOf(node), async (stored) => {
    const bytes = await bytesOf(runtime, stored);
    const mask = decodeMask(bytes, maskCount(bytes));
    noteOrigin(mask, stored);
    return mask;
  });
  const count = edits.separated?.count ?? runtime.session.getState().assets[node.asset].splats;
  return { node, edits, count, worldFromModel: worldFromModel(node), selection: undefined };
}

export function streamedTargets(workbench: Workbench, options: TargetOptions = {}): Promise<EditTarget[]> {
  const nodes = nodesInScope(workbench, options).filter((node) => isStreamed(workbench.runtime, node));
  return Promise.all(nodes.map((node) => streamedTarget(workbench, node)));
}

/** As `withTargets`, but streamed objects stay streamed. */
export function withEditTargets<Result>(
  workbench: Workbench,
  options: TargetOptions,
  work: (targets: readonly EditTarget[]) => Promise<Result> | Result,
): Promise<Result> {
  return inOrder(workbench, async () => {
    await workbench.runtime.settled();
    const streamed = await streamedTargets(workbench, options);
    const nodes = options.nodes?.filter((id) => !streamed.some(({ node }) => node.id === id));
    return readTargets(workbench, { nodes }, (targets) => {
      if (targets.length + streamed.length === 0) throw new Error(NO_SPLATS);
      return work([...targets, ...streamed]);
    });
  });
}
