/** Gives each node with splat edits a model of its own, in which they are applied. */
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { prepareApply } from '../../engine/select/apply.ts';
import { extentOf } from '../../engine/select/histogram.ts';
import { prepareHits } from '../../engine/select/hits.ts';
import { holdSplats, type PageCopies } from '../../engine/select/page-copies.ts';
import { countOf, readMarked, type Cloud } from '../../engine/select/pages.ts';
import { sampleSplats } from '../../engine/select/sample.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { decodeMaskOfSets } from '../../geometry/splats/former-numbers.ts';
import * as masks from '../../geometry/splats/mask.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { coreBoundsOf } from '../../geometry/splats/pack-splats.ts';
import { placedBounds } from '../../geometry/models/placed-bounds.ts';
import type { SplatEdits } from '../../geometry/splats/splat-edits.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { showAlert } from '../../scene/notices.ts';
import { currentScene, sceneStore, type Step } from '../../scene/scene-store.ts';
import type { StoredMask } from '../../scene/schema/splat-edits.ts';
import { bvhFollower } from '../rays/bvh.ts';
import { assetModel, loadedModel } from '../assets.ts';
import type { Engine } from '../engine.ts';
import { redraw } from '../view/frames.ts';
import { alertOnFailure, naming } from '../jobs.ts';
import { memoryFollower } from '../memory.ts';
import { bytesOf, editsOf, noteOrigin, withLoadedMasks } from './masks.ts';
import { assetsOfNode, editedInfoStore, editKeyOf, rememberInfo } from './residency.ts';

interface Applied {
  readonly key: string;
  readonly bases: readonly GpuModel[];
  /** By the text of their stored form. */
  readonly decoded: ReadonlyMap<string, masks.Mask>;
  /** These three are absent if it failed. */
  readonly edits?: SplatEdits;
  readonly model?: GpuModel;
  readonly copies?: PageCopies;
  /** The undo step of the drag that it is a frame of. Only the next frame of that drag may write over it. */
  readonly drag?: Step;
}

const BOUNDS_SAMPLES = 2048;

const appliedOn = new WeakMap<Engine, Map<NodeId, Applied>>();
const presence = new WeakMap<GpuModel, Promise<masks.Mask>>();

/** The edits that the node's model shows, if those are its present ones. */
export function appliedEdits(engine: Engine, node: SceneNode): SplatEdits | undefined {
  if (!node.splatEdits) return engine.edited.has(node.id) ? undefined : { steps: [] };
  const applied = appliedOn.get(engine)?.get(node.id);
  return applied?.key === editKeyOf(node) ? applied.edits : undefined;
}

/** The splats that a model shows: not dropped by its reader, deleted, cropped or hidden. */
export function presentIn({ gpu }: Engine, model: GpuModel): Promise<masks.Mask> {
  const cloud = { sets: model.splats, worldFromModel: mat4.IDENTITY };
  const find = async (): Promise<masks.Mask> => {
    const mark = await prepareHits(gpu);
    return gpu.submit('count splats', (recorder) =>
      readMarked(recorder, countOf(cloud.sets), (hits) => mark(recorder, cloud, { kind: 'all' }, hits)),
    );
  };
  if (!presence.has(model)) presence.set(model, find());
  return presence.get(model)!;
}

/** The box around some of a cloud's splats in the world, without strays. */
export async function boundsOf({ gpu }: Engine, cloud: Cloud, mask: masks.Mask): Promise<bounds.Bounds> {
  const samples = await sampleSplats(gpu, cloud, masks.indices(mask, BOUNDS_SAMPLES));
  return coreBoundsOf([samples.flatMap(({ position }) => position)]) ?? bounds.EMPTY;
}

async function describe(engine: Engine, node: SceneNode, model: GpuModel, isDragged: boolean): Promise<void> {
  const held = holdSplats(engine.gpu, model.splats);
  try {
    const [present, extent, own] = await Promise.all([
      presentIn(engine, model),
      extentOf(engine.gpu, model.splats),
      assetModel(node.asset),
    ]);
    const core = await boundsOf(engine, { sets: model.splats, worldFromModel: mat4.IDENTITY }, present);
    if (engine.edited.get(node.id) !== model) return;
    const meshes = placedBounds(own);
    const info = {
      splats: masks.size(present),
      bounds: bounds.union(core, meshes),
      fullBounds: bounds.union(extent, meshes),
    };
    if (!isDragged) rememberInfo(node, info);
    editedInfoStore.setState({ [node.id]: info });
    redraw();
  } finally {
    held.release();
    memoryFollower.request();
  }
}

/** Reads a node's masks, and gives the function that then applies its edits without a pause. */
async function prepareNode(
  engine: Engine,
  node: SceneNode,
  bases: GpuModel[],
  before?: Applied,
): Promise<() => Applied> {
  const sets = bases.flatMap((model) => model.splats);
  const read = assetsOfNode(node).flatMap((asset) => loadedModel(asset)?.splats ?? []);
  const numbered = sets.map((set, index) => ({ count: countOf([set]), hiddenAround: read[index]?.hiddenAround }));
  const decoded = new Map<string, masks.Mask>();
  const decode = async (stored: StoredMask): Promise<masks.Mask> => {
    const name = `${countOf(sets)} ${JSON.stringify(stored)}`;
    const mask = decoded.get(name) ?? before?.decoded.get(name) ?? decodeMaskOfSets(await bytesOf(stored), numbered);
    noteOrigin(mask, stored);
    decoded.set(name, mask);
    return mask;
  };
  const failed = { key: editKeyOf(node), bases, decoded };
  const refuse = (error: unknown): Applied => {
    showAlert(`${naming(node.name, error).message}. It is not shown, since its splat edits cannot be applied.`);
    return failed;
  };
  const apply = await prepareApply(engine.gpu);
  const edits = await withLoadedMasks(editsOf(node), decode).catch((error: Error) => error);
  return () => {
    if (edits instanceof Error) return refuse(edits);
    const { gesture, past } = sceneStore.getState();
    const drag = gesture === undefined ? undefined : past.at(-1);
    try {
      const edited = apply(sets, edits, drag && drag === before?.drag ? before.copies : undefined);
      return { ...failed, edits, drag, model: bases[0].withSplats(edited.sets), copies: edited.copies };
    } catch (error) {
      return refuse(error);
    }
  };
}

/** All nodes change in the same frame. One whose assets are still loading is left for a later call. */
export async function applySplatEdits(engine: Engine): Promise<void> {
  const applied = appliedOn.get(engine) ?? new Map<NodeId, Applied>();
  appliedOn.set(engine, applied);
  const nodes = currentScene().nodes.filter((node) => node.splatEdits);
  const basesOf = (node: SceneNode): GpuModel[] =>
    assetsOfNode(node).flatMap((asset) => engine.models.get(asset) ?? []);
  const same = (a: readonly GpuModel[], b: readonly GpuModel[]): boolean =>
    a.length === b.length && a.every((model, at) => model === b[at]);

  const due: { node: SceneNode; bases: GpuModel[]; run: () => Applied }[] = [];
  const dropped = [...engine.edited.keys()].filter((id) => !nodes.some((node) => node.id === id));
  for (const node of nodes) {
    const [before, bases] = [applied.get(node.id), basesOf(node)];
    if (before?.key === editKeyOf(node) && same(before.bases, bases)) continue;
    if (bases.length === assetsOfNode(node).length)
      due.push({ node, bases, run: await prepareNode(engine, node, bases, before) });
    else if (before || !engine.edited.has(node.id)) dropped.push(node.id);
  }
  if (due.length + dropped.length === 0) return;

  const replaced = [...dropped, ...due.map(({ node }) => node.id)].flatMap((id) => applied.get(id)?.copies ?? []);
  const descriptions: Promise<unknown>[] = [];
  await engine.inTurn(() => {
    for (const id of dropped) {
      applied.delete(id);
      if (nodes.some((node) => node.id === id)) engine.edited.set(id, undefined);
      else engine.edited.delete(id);
    }
    for (const { node, bases, run } of due) {
      const result: Applied = same(bases, basesOf(node)) ? run() : { key: '', bases, decoded: new Map() };
      applied.set(node.id, result);
      engine.edited.set(node.id, result.model);
      if (!result.model) continue;
      const description = alertOnFailure(engine.unlessLost(describe(engine, node, result.model, Boolean(result.drag))));
      // The next frame of a drag does not wait for figures to be read back.
      if (!result.drag) descriptions.push(description);
    }
    redraw();
  });
  const left = Object.entries(editedInfoStore.getState()).filter(([id]) => !dropped.includes(id));
  if (dropped.length > 0) editedInfoStore.setState(Object.fromEntries(left), true);
  // The BVH reads the models' buffers until it has let go of them.
  bvhFollower.request();
  const release = (): void => {
    for (const copies of replaced) copies.release();
    memoryFollower.request();
  };
  void bvhFollower.caughtUp().then(() => engine.inTurn(release));
  await Promise.all(descriptions);
}
