/** The two ways in which the viewport shows a result against its sources. */
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { carriedAt } from '../../geometry/animation/carried.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { arrange, type Arrangement } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import { onceForEach } from '../../geometry/work/once-for-each.ts';
import type { DrawnObject } from '../../runtime/draw-list.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { Override } from '../../runtime/overrides.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { findIn } from '../../scene/items.ts';
import { momentIn, scopeIn, showingOf } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { resultFromSource, sourcesOf } from './sources.ts';
import { repairStore } from './store.ts';

function sourcesOfNode(workbench: Workbench, id: NodeId): SceneNode[] {
  const result = findIn(workbench.scene, 'nodes', id);
  return result ? sourcesOf(workbench, result) : [];
}

/**
 * Puts other objects in the place of the result. A source that is visible would cover those, so it is left out, unless
 * only some of its parts went into the result.
 */
function inPlaceOf(
  workbench: Workbench,
  result: NodeId,
  objects: readonly DrawnObject[],
  replace: (object: DrawnObject) => DrawnObject[],
): DrawnObject[] {
  const sources = findIn(workbench.scene, 'nodes', result)?.recipe?.parts ? [] : sourcesOfNode(workbench, result);
  return objects.flatMap((object) => {
    if (sources.some(({ id }) => id === object.node)) return [];
    return object.node === result ? replace(object) : object;
  });
}

/** The sources left of a divider, and the result right of it. */
export function wipeOverride(workbench: Workbench, { residency }: Engine, result: NodeId): Override {
  const scope = scopeIn(findIn(workbench.scene, 'nodes', result)?.recipe);
  const arrangementOf = onceForEach((source: SceneNode): Arrangement | undefined => {
    const model = workbench.runtime.models.loaded(source.asset);
    if (!model || !(source.parts || source.variant || scope.parts)) return undefined;
    const { edits, only, moment } = showingOf(workbench, source, model, scope);
    return arrange(model, { ...edits, material: undefined }, only, carriedAt(model, moment));
  });
  const asItWentIn = (source: SceneNode, model: GpuModel): GpuModel => {
    const [moment, arrangement] = [momentIn(workbench, source, scope), arrangementOf(source)];
    const posed = moment ? model.posed(moment, 0) : model;
    return arrangement ? posed.arranged(arrangement) : posed;
  };
  const split = (object: DrawnObject, widthPx: number): DrawnObject[] => {
    const dividerPx = Math.round(repairStore(workbench).getState().divider * widthPx);
    const before = sourcesOfNode(workbench, result).flatMap((source, index, sources): DrawnObject[] => {
      const model = residency.assetModel(source.asset);
      const placing = mat4.multiply(object.worldFromModel, resultFromSource(sources, index));
      if (!model || model.splats.length > 0 || dividerPx === 0) return [];
      return [{ ...object, model: asItWentIn(source, model), worldFromModel: placing, columnsPx: [0, dividerPx] }];
    });
    return [...before, { ...object, columnsPx: [dividerPx, widthPx] }];
  };
  return {
    apply: (objects, widthPx) => inPlaceOf(workbench, result, objects, (object) => split(object, widthPx)),
    follows: { sources: [repairStore(workbench)], inputs: () => [repairStore(workbench).getState().divider] },
    needs: () => sourcesOfNode(workbench, result),
  };
}

/** The result in the colours of a heat map. */
export async function heatMapOverride(
  workbench: Workbench,
  { residency }: Engine,
  result: NodeId,
  painted: Model,
): Promise<Override> {
  const model = await residency.uploadWhole(painted);
  return {
    apply: (objects) => inPlaceOf(workbench, result, objects, (object) => [{ ...object, model, wireframe: false }]),
    release: () => model.release(),
  };
}
