/** Some tools change only a node's list of edits and read no splats, so they work on a streamed object of any size. */
import { decodeMask, maskCount } from '../../geometry/splats/mask-codec.ts';
import type { Engine } from '../../runtime/engine.ts';
import { bytesOf, editsOf, noteOrigin, withLoadedMasks } from '../../runtime/splats/stored-edits.ts';
import { isStreamed } from '../../runtime/streaming/whole.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Workbench } from '../workbench.ts';
import { splatSelection } from './selection.ts';
import {
  inOrder,
  nodesInScope,
  NO_SPLATS,
  readTargets,
  type EditTarget,
  type Target,
  type TargetOptions,
} from './targets.ts';

async function streamedTarget(workbench: Workbench, node: SceneNode): Promise<EditTarget> {
  const { runtime } = workbench;
  const edits = await withLoadedMasks(editsOf(node), async (stored) => {
    const bytes = await bytesOf(runtime, stored);
    const mask = decodeMask(bytes, maskCount(bytes));
    noteOrigin(mask, stored);
    return mask;
  });
  const count = runtime.session.getState().assets[node.asset].splats;
  const selected = splatSelection(workbench).get(node.id);
  return {
    node,
    edits,
    count,
    worldFromModel: worldFromModel(node),
    selection: selected?.count === count ? selected : undefined,
  };
}

export function streamedTargets(workbench: Workbench, options: TargetOptions = {}): Promise<EditTarget[]> {
  const nodes = nodesInScope(workbench, options).filter((node) => isStreamed(workbench.runtime, node));
  return Promise.all(nodes.map((node) => streamedTarget(workbench, node)));
}

type Work<Result> = (
  whole: readonly Target[],
  streamed: readonly EditTarget[],
  engine: Engine,
) => Promise<Result> | Result;

/** As `readTargets`, with the streamed objects beside the others. There must be at least one of either kind. */
export async function readBothKinds<Result>(
  workbench: Workbench,
  options: TargetOptions,
  work: Work<Result>,
): Promise<Result> {
  await workbench.runtime.settled();
  const streamed = await streamedTargets(workbench, options);
  const nodes = options.nodes?.filter((id) => !streamed.some(({ node }) => node.id === id));
  return readTargets(workbench, { nodes }, (whole, engine) => {
    if (whole.length + streamed.length === 0) throw new Error(NO_SPLATS);
    return work(whole, streamed, engine);
  });
}

/** As `withTargets`, but streamed objects stay streamed. */
export function withEditTargets<Result>(
  workbench: Workbench,
  options: TargetOptions,
  work: (targets: readonly EditTarget[]) => Promise<Result> | Result,
): Promise<Result> {
  return inOrder(workbench, () =>
    readBothKinds(workbench, options, (whole, streamed) => work([...whole, ...streamed])),
  );
}
