/** The GPU's work for a node's splat edits. `SplatEditCache` fetches it when a scene first has some. */
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { prepareApply } from '../../engine/select/apply.ts';
import { extentOf } from '../../engine/select/histogram.ts';
import { holdSplats } from '../../engine/select/page-copies.ts';
import { countOf } from '../../engine/select/pages.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { placedBounds } from '../../geometry/models/placed-bounds.ts';
import { decodeMaskOfSets } from '../../geometry/splats/former-numbers.ts';
import * as masks from '../../geometry/splats/mask.ts';
import type { SceneNode } from '../../scene/document.ts';
import type { StoredMask } from '../../scene/schema/splat-edits.ts';
import { assetsOfNode, editKeyOf } from '../../scene/splat-nodes.ts';
import type { Engine } from '../engine.ts';
import { withName } from '../jobs.ts';
import type { EditedInfo } from '../state.ts';
import type { AppliedEdits } from './edit-cache.ts';
import { boundsOf, presentIn } from './present-splats.ts';
import { bytesOf, editsOf, noteOrigin, withLoadedMasks } from './stored-edits.ts';

export async function measureEdited(engine: Engine, node: SceneNode, model: GpuModel): Promise<EditedInfo> {
  const held = holdSplats(engine.gpu, model.splats);
  try {
    const [present, extent, own] = await Promise.all([
      presentIn(engine, model),
      extentOf(engine.gpu, model.splats),
      engine.runtime.models.read(node.asset),
    ]);
    const core = await boundsOf(engine, { sets: model.splats, worldFromModel: mat4.IDENTITY }, present);
    const meshes = placedBounds(own);
    return {
      splats: masks.size(present),
      bounds: bounds.union(core, meshes),
      fullBounds: bounds.union(extent, meshes),
    };
  } finally {
    held.release();
  }
}

/** Reads a node's masks, and gives the function that then applies its edits without a pause. */
export async function prepareEdits(
  engine: Engine,
  node: SceneNode,
  bases: GpuModel[],
  before?: AppliedEdits,
): Promise<() => AppliedEdits> {
  const sets = bases.flatMap((model) => model.splats);
  const read = assetsOfNode(node).flatMap((asset) => engine.runtime.models.loaded(asset)?.splats ?? []);
  const numbered = sets.map((set, index) => ({ count: countOf([set]), hiddenAround: read[index]?.hiddenAround }));
  const decoded = new Map<string, masks.Mask>();
  const decode = async (stored: StoredMask): Promise<masks.Mask> => {
    const name = `${countOf(sets)} ${JSON.stringify(stored)}`;
    const mask =
      decoded.get(name) ??
      before?.decoded.get(name) ??
      decodeMaskOfSets(await bytesOf(engine.runtime, stored), numbered);
    noteOrigin(mask, stored);
    decoded.set(name, mask);
    return mask;
  };
  const failed = { key: editKeyOf(node), bases, decoded };
  const refuse = (error: unknown): AppliedEdits => {
    engine.runtime.jobs.alert(
      `${withName(node.name, error).message}. It is not shown, since its splat edits cannot be applied.`,
    );
    return failed;
  };
  const apply = await prepareApply(engine.gpu);
  const edits = await withLoadedMasks(editsOf(node), decode).catch((error: Error) => error);
  return () => {
    if (edits instanceof Error) return refuse(edits);
    const { gesture, past } = engine.runtime.history.getState();
    const drag = gesture === undefined ? undefined : past.at(-1);
    try {
      const edited = apply(sets, edits, drag && drag === before?.drag ? before.copies : undefined);
      return { ...failed, edits, drag, model: bases[0].withSplats(edited.sets), copies: edited.copies };
    } catch (error) {
      return refuse(error);
    }
  };
}
