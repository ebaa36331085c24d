import { GpuModel } from '../../engine/frame/gpu-model.ts';
import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { hasTriangles, type Model } from '../../geometry/models/model.ts';
import type { DeviationFigures } from '../../ops/health/deviation-map.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { currentScene, sceneStore } from '../../scene/scene-store.ts';
import { assetModel } from '../assets.ts';
import { bvhFollower } from '../rays/bvh.ts';
import { paintedModel } from './compare-paint.ts';
import { compareStore, endComparison, sourcesOf, type ComparisonView } from './compare-store.ts';
import { engineStore } from '../engine.ts';
import { Follower } from '../follower.ts';
import { redraw } from '../view/frames.ts';
import { runJob, splitJob, type JobContext } from '../jobs.ts';
import { memoryFollower } from '../memory.ts';
import { nodeInfo } from '../node-bounds.ts';
import { modelOfNodes } from './remesh.ts';
import { assetsResident, residencyFollower } from '../residency.ts';

export interface CompareOptions {
  /** Of a wipe, from 0 at the viewport's left edge to 1 at its right. By default the middle. */
  readonly divider?: number;
}

/** Aborted when the comparison on show ends. */
let lifetime = new AbortController();
/** The CPU's copy of its heat map, from which a new device is filled. */
let heatMap: Model | undefined;
let uploaded: Model | undefined;

const paintFollower = new Follower(async () => {
  const [{ engine }, wanted, old] = [engineStore.getState(), heatMap, compareStore.getState().painted];
  if (old && (old.engine !== engine || uploaded !== wanted)) {
    compareStore.setState({ painted: undefined });
    await old.engine.inTurn(() => old.model.release());
  }
  if (engine && wanted && !compareStore.getState().painted) {
    const model = await engine.unlessLost(GpuModel.upload(engine.gpu, wanted)).catch((error: unknown) => {
      if (heatMap === wanted) endComparison();
      throw error;
    });
    uploaded = wanted;
    compareStore.setState({ painted: model && { engine, model } });
  }
  memoryFollower.request();
});

async function measure(result: SceneNode, sources: SceneNode[], context: JobContext): Promise<DeviationFigures> {
  const [loading, measuring] = splitJob(context, [1, 19]);
  const models = await Promise.all([assetModel(result.asset, loading), modelOfNodes(sources, loading)]);
  const [own, source] = models.map(bareTriangles);
  if (!hasTriangles(source)) throw new Error('its source has no triangles to measure against.');
  const map = await runInWorker('deviation', { result: own, source }, measuring);
  const model = await paintedModel(map);
  context.signal.throwIfAborted();
  heatMap = model;
  paintFollower.request();
  await paintFollower.caughtUp();
  context.signal.throwIfAborted();
  const figures = { mean: map.mean, max: map.max, scale: map.scale };
  compareStore.setState({ figures });
  return { ...figures };
}

/** Shows a result against what it was made from, in place of any other comparison. The document stays as it is. */
export async function compare(
  id: NodeId,
  view: ComparisonView,
  { divider = 0.5 }: CompareOptions = {},
): Promise<DeviationFigures | undefined> {
  const result = nodeById(currentScene(), id);
  const sources = sourcesOf(result);
  if (view !== 'wipe' && view !== 'deviation') throw new RangeError('The view must be wipe or deviation.');
  if (!(typeof divider === 'number' && divider >= 0 && divider <= 1)) {
    throw new RangeError('The divider must be a number from 0 to 1.');
  }
  if (sources.length === 0) throw new Error(`${result.name}: it has no source in the scene to compare with.`);
  if (!result.visible) throw new Error(`${result.name}: it is hidden.`);
  if (sources.some((source) => nodeInfo(source)?.splats)) throw new Error(`${result.name}: its source is splats.`);

  compareStore.setState({ comparison: { node: id, view }, divider, figures: undefined });
  const { signal } = lifetime;
  if (view === 'wipe') return assetsResident().then(() => undefined);
  try {
    return await runJob(`Measuring ${result.name}`, (job) => measure(result, sources, job), {
      signal,
      subject: result.name,
    });
  } catch (error) {
    if (!signal.aborted) endComparison();
    throw error;
  }
}

compareStore.subscribe((now, before) => {
  if (now.comparison !== before.comparison) {
    lifetime.abort();
    lifetime = new AbortController();
    heatMap = undefined;
    const { engine } = engineStore.getState();
    void engine?.inTurn(() => engine.wipeBvh.release());
    for (const follower of [residencyFollower, bvhFollower, paintFollower]) follower.request();
  }
  redraw();
});

sceneStore.subscribe(({ scene }) => {
  const { comparison } = compareStore.getState();
  if (!comparison) return;
  const result = scene.nodes.find(({ id }) => id === comparison.node);
  if (!result?.visible || sourcesOf(result).length === 0) endComparison();
});

engineStore.subscribe(() => paintFollower.request());
