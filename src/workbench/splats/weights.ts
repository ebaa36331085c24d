import { splatObjectsOf } from '../../engine/frame/request.ts';
import { measureContribution, type ContributionOptions } from '../../engine/select/contribution.ts';
import type { Weights } from '../../engine/select/hits.ts';
import { slotCountOf } from '../../engine/splats/project.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { drawListOf } from '../../runtime/draw-list.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { NodeId } from '../../scene/document.ts';

export interface SceneWeights {
  of(node: NodeId): Weights;
  release(): void;
}

/** Each splat's largest weight in these views. All visible splats are drawn, since those not being edited hide others too. */
export async function weighScene(
  engine: Engine,
  cameras: readonly Camera[],
  options?: ContributionOptions,
): Promise<SceneWeights> {
  const { objects } = drawListOf(engine);
  const sets = splatObjectsOf(objects);
  const { peak, release } = await measureContribution(engine.gpu, sets, cameras, options);
  const firstSlotOf = (node: NodeId): number =>
    slotCountOf(
      sets.slice(
        0,
        sets.findIndex(({ object }) => objects[object].node === node),
      ),
    );
  return { of: (node) => ({ peaks: peak, firstSlot: firstSlotOf(node) }), release };
}

/** In one view as the scene is set to be drawn, so that a section plane lays bare what is behind it. */
export const weighView = (engine: Engine, camera: Camera): Promise<SceneWeights> =>
  weighScene(engine, [camera], { settings: { ...drawListOf(engine).settings, splatView: undefined } });
