import * as mat4 from '../../geometry/maths/mat4.ts';
import { splatSetsOf } from '../../geometry/models/model.ts';
import type { ColorAdjustment, EditStep } from '../../geometry/splats/splat-edits.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { SplatSource } from '../../ops/edit-splats-task.ts';
import type { CleanAsset } from '../../ops/publish/clean-copy.ts';
import { thinInWorkers } from '../../ops/publish/thin-in-workers.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { SceneNode } from '../../scene/document.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import { assetFiles, splatSourceOf } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import type { Once } from './packing.ts';

const NOWHERE = mat4.fromColumns([0, 0, 0], [0, 0, 0], [0, 0, 0], [2, 2, 2]);

const makesInvisible = (step: { kind: string; adjustment?: Partial<ColorAdjustment> }): boolean =>
  step.kind === 'color' && step.adjustment?.opacity === 0;

/** Splats that were made wholly transparent are as unseen as deleted ones, so they are cropped away. */
const removingInvisible = (step: EditStep<Uint8Array>): EditStep<Uint8Array> =>
  makesInvisible(step) ? { kind: 'crop', mask: step.mask, shape: 'box', matrix: NOWHERE } : step;

/** A node's splats without those that its edits have removed or made invisible. */
export async function seenSplats(workbench: Workbench, node: SceneNode): Promise<SplatSource> {
  const { assets, edits } = await splatSourceOf(workbench, node);
  return { assets, edits: edits && { ...edits, steps: edits.steps.map(removingInvisible) } };
}

/**
 * The files of an object with its splat edits made for good, and without its hidden and deleted parts. `asSog` asks for
 * small files rather than exact ones.
 */
export async function bakeNode(
  workbench: Workbench,
  node: SceneNode,
  asSog: boolean,
  once: Once,
  context: JobContext,
): Promise<CleanAsset> {
  const model = await workbench.runtime.models.outline(node.asset, { signal: context.signal, onProgress() {} });
  const edits = node.parts && { parts: node.parts, variant: node.variant };
  const key = JSON.stringify([node.asset, node.splatEdits, edits]);
  if (edits && splatSetsOf(model).length === 0 && !node.splatEdits) {
    const asset = assetFiles(workbench, node.asset, node.name);
    return (await once(key, () => runInWorker('withoutParts', { asset, edits }, context)))!;
  }
  const thinned = edits
    ? undefined
    : await once(key, async () => thinInWorkers(await seenSplats(workbench, node), context));
  const written = async (): Promise<CleanAsset> => {
    const models = await Promise.all(
      assetsOfNode(node).map((asset) =>
        workbench.runtime.models.outline(asset, { signal: context.signal, onProgress() {} }),
      ),
    );
    // SOG holds positions by their logarithms, which is too coarse for map coordinates.
    const liesFarOut = models.some(({ splats }) => splats.some(({ origin }) => origin.some(Boolean)));
    const format = asSog && !liesFarOut ? 'sog' : undefined;
    const hasInvisible = node.splatEdits?.steps?.some(makesInvisible);
    const onGpu =
      format && !hasInvisible && (await (await import('./bake-on-gpu.ts')).bakeOnGpu(workbench, node, context));
    if (onGpu) return onGpu;
    return runInWorker(
      'bakeSplats',
      { ...(await seenSplats(workbench, node)), format, showing: edits && { edits } },
      context,
    );
  };
  return thinned ?? (await once(`${key} ${asSog}`, written))!;
}
