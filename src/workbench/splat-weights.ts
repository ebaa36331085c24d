import { splatObjectsOf } from '../engine/frame/request.ts';
import { measureContribution } from '../engine/select/contribution.ts';
import type { Weights } from '../engine/select/hits.ts';
import type { WorkControl } from '../engine/gpu/slices.ts';
import { slotCountOf } from '../engine/splats/project.ts';
import type { Camera } from '../geometry/camera.ts';
import type { NodeId } from '../scene/document.ts';
import { currentScene } from '../scene/scene-store.ts';
import type { Engine } from './engine.ts';

export interface SceneWeights {
  of(node: NodeId): Weights;
  release(): void;
}

/** Each splat's largest weight in these views. All visible splats are drawn, since those not being edited hide others too. */
export async function weighScene(
  engine: Engine,
  cameras: readonly Camera[],
  control?: WorkControl,
): Promise<SceneWeights> {
  const objects = engine.objects(currentScene());
  const sets = splatObjectsOf(objects);
  const { peak, release } = await measureContribution(engine.gpu, sets, cameras, control);
  const firstSlotOf = (node: NodeId): number =>
    slotCountOf(
      sets.slice(
        0,
        sets.findIndex(({ object }) => objects[object].node === node),
      ),
    );
  return { of: (node) => ({ peaks: peak, firstSlot: firstSlotOf(node) }), release };
}
