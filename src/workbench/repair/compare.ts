import { summarise, type MapFigures } from '../../geometry/compare/deviation.ts';
import { surfaceOf } from '../../geometry/compare/surface.ts';
import { hasTriangles } from '../../geometry/models/model.ts';
import { DEVIATION_RAMP, rampColor } from '../../geometry/pictures/heat-ramp.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { Engine } from '../../runtime/engine.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import type { Override } from '../../runtime/overrides.ts';
import { watch } from '../../runtime/watch.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { measureAgainst } from '../compare/measure-surface.ts';
import { paintedModel } from '../compare/painted-model.ts';
import { nodeMeshes, scopeIn } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { heatMapOverride, wipeOverride } from './compare-overrides.ts';
import { modelOfNodes } from './remesh.ts';
import { sourcesOf } from './sources.ts';
import { endComparison, repairStore, type ComparisonView } from './store.ts';

export interface CompareOptions {
  /** Where a wipe divides, from 0 at the viewport's left edge to 1 at its right. By default it is in the middle. */
  readonly divider?: number;
}

/** Is aborted when the comparison that is on show now ends. */
function lifetimeOfComparison(workbench: Workbench): AbortSignal {
  const lifetime = new AbortController();
  const stop = watch(
    { sources: [repairStore(workbench)], inputs: () => [repairStore(workbench).getState().comparison] },
    () => lifetime.abort(),
  );
  lifetime.signal.addEventListener('abort', stop);
  return lifetime.signal;
}

function showUntil(
  workbench: Workbench,
  lifetime: AbortSignal,
  make: (engine: Engine) => Promise<Override> | Override,
): Promise<void> {
  const lease = workbench.runtime.override(make);
  lifetime.addEventListener('abort', () => lease.end());
  return lease.opened;
}

async function measure(
  workbench: Workbench,
  result: SceneNode,
  sources: SceneNode[],
  lifetime: AbortSignal,
  context: JobContext,
): Promise<MapFigures> {
  const [loading, measuring] = splitJob(context, [1, 19]);
  const models = await Promise.all([
    nodeMeshes(workbench, result, loading),
    modelOfNodes(workbench, sources, loading, scopeIn(result.recipe)),
  ]);
  if (!hasTriangles(models[1])) throw new Error('its source has no triangles to measure against.');
  const [own, source] = models.map((each) => surfaceOf(each));
  const measured = await measureAgainst((await workbench.runtime.engine()).gpu, own, source, measuring);
  const { mean, max, scale } = summarise(measured, measured.size);
  // A source is often a soup, which has no outside to give the distances a sign.
  const model = await paintedModel(
    { ...measured, distances: measured.distances.map(Math.abs) },
    { scale, colorOf: (distance) => rampColor(DEVIATION_RAMP, distance / scale) },
  );
  context.signal.throwIfAborted();
  await showUntil(workbench, lifetime, (engine) => heatMapOverride(workbench, engine, result.id, model));
  context.signal.throwIfAborted();
  const figures = { mean, max, scale };
  repairStore(workbench).setState({ figures });
  return { ...figures };
}

/** Shows a result against what it was made from, in place of any other comparison. The document stays as it is. */
export async function compare(
  workbench: Workbench,
  id: NodeId,
  view: ComparisonView,
  { divider = 0.5 }: CompareOptions = {},
): Promise<MapFigures | undefined> {
  const result = nodeById(workbench.scene, id);
  const sources = sourcesOf(workbench, result);
  if (view !== 'wipe' && view !== 'deviation') throw new RangeError('The view must be wipe or deviation.');
  if (!(typeof divider === 'number' && divider >= 0 && divider <= 1)) {
    throw new RangeError('The divider must be a number from 0 to 1.');
  }
  if (sources.length === 0) throw new Error(`${result.name}: it has no source in the scene to compare with.`);
  if (!result.visible) throw new Error(`${result.name}: it is hidden.`);
  if (sources.some((source) => nodeInfo(workbench.runtime, source)?.splats))
    throw new Error(`${result.name}: its source is splats.`);

  repairStore(workbench).setState({ comparison: { node: id, view }, divider, figures: undefined });
  const signal = lifetimeOfComparison(workbench);
  if (view === 'wipe') {
    await showUntil(workbench, signal, (engine) => wipeOverride(workbench, engine, id));
    return workbench.runtime.settled().then(() => undefined);
  }
  try {
    return await workbench.jobs.run(
      `Measuring ${result.name}`,
      (job) => measure(workbench, result, sources, signal, job),
      {
        signal,
        subject: result.name,
      },
    );
  } catch (error) {
    if (!signal.aborted) endComparison(workbench);
    throw error;
  }
}
