/** Most tools work on all of an object's splats at once. For them, a streamed object is replaced by its finest level. */
import type { JobContext } from '../../geometry/work/control.ts';
import type { AssetId, SceneNode } from '../../scene/document.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import { discard } from '../models.ts';
import { splitJob } from '../jobs.ts';
import type { SceneRuntime } from '../scene-runtime.ts';
import { onceForEach } from '../../geometry/work/once-for-each.ts';
import { wholeLimit } from './budget.ts';

const underWay = onceForEach<SceneRuntime, Map<AssetId, Promise<void>>>(() => new Map());

export const isStreamed = (runtime: SceneRuntime, node: SceneNode): boolean =>
  assetsOfNode(node).some((asset) => runtime.models.loaded(asset)?.levels);

async function replace(runtime: SceneRuntime, id: AssetId, name: string, context: JobContext): Promise<void> {
  const { models } = runtime;
  const [fetching, loading] = splitJob(context, [2, 1]);
  const loaded = await models.load(name, await models.finestContent(id, fetching), loading);
  if (models.loaded(id)?.levels) models.adopt(id, loaded);
  else discard(loaded);
}

/** Loads the finest level of each streamed asset of these nodes, as a job. It stays until the scene is opened again. */
export async function replaceByWhole(runtime: SceneRuntime, nodes: readonly SceneNode[], what: string): Promise<void> {
  const { models, jobs } = runtime;
  const assets = nodes.flatMap((node) => assetsOfNode(node).map((id) => ({ id, name: node.name })));
  for (const { id, name } of assets) models.checkFits(id, name, what);
  const loads = underWay(runtime);
  for (const { id, name } of assets) {
    if (!models.loaded(id)?.levels) continue;
    if (!loads.has(id)) {
      const load = jobs.run(`Loading all of ${name}`, (context) => replace(runtime, id, name, context));
      loads.set(
        id,
        load.finally(() => loads.delete(id)),
      );
    }
    await loads.get(id);
  }
}

/** As `replaceByWhole`, and resolves once their edits are applied. `what` names the tool, for a refusal. */
export async function loadWhole(runtime: SceneRuntime, nodes: readonly SceneNode[], what: string): Promise<void> {
  const streamed = nodes.filter((node) => isStreamed(runtime, node));
  if (streamed.length === 0) return;
  await replaceByWhole(runtime, streamed, what);
  await runtime.settled();
}

/** As `loadWhole`, but it passes over the nodes that are too large. */
export async function loadWholeIfFits(runtime: SceneRuntime, nodes: readonly SceneNode[]): Promise<void> {
  const limit = wholeLimit((await runtime.engine()).gpu);
  const fits = (asset: AssetId): boolean => (runtime.models.loaded(asset)?.levels?.count ?? 0) <= limit;
  await loadWhole(
    runtime,
    nodes.filter((node) => assetsOfNode(node).every(fits)),
    'this',
  );
}
