import type { Shutter } from '../../engine/deform/animator.ts';
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { momentOf, sceneSeconds } from '../../scene/clips.ts';
import type { Scene, SceneNode } from '../../scene/document.ts';
import { sessionStore } from '../../scene/session-store.ts';

/** Puts the nodes of one scene in the pose that the timeline asks for. Those that play the same clip share one. */
export function scenePoser(scene: Scene, shutter?: Shutter): (node: SceneNode, model: GpuModel) => GpuModel {
  const session = sessionStore.getState();
  const wholeSeconds = sceneSeconds(scene, session);
  const clipsInUse = new Map<string, number[]>();
  return (node, model) => {
    const moment = momentOf(node, session, wholeSeconds);
    if (!moment) return model;
    const clips = clipsInUse.get(node.asset) ?? [];
    if (!clips.includes(moment.clip)) clipsInUse.set(node.asset, [...clips, moment.clip]);
    return model.posed({ ...moment, shutter }, clipsInUse.get(node.asset)!.indexOf(moment.clip));
  };
}
