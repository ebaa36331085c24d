import type { Moment, Shutter } from '../engine/deform/animator.ts';
import type { GpuModel } from '../engine/frame/gpu-model.ts';
import { DEFAULT_FRAME_SETTINGS, type FrameObject, type FrameSettings } from '../engine/frame/request.ts';
import { aimedBy, MAX_LIGHTS, placedLight, type Light } from '../geometry/looks/light.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import { compose } from '../geometry/maths/mat4.ts';
import { arrangedLights } from '../geometry/models/arrange.ts';
import type { AssetId, NodeId, Scene } from '../scene/document.ts';
import { worldFromModel } from '../scene/transform.ts';
import { momentOf, sceneSeconds } from './clips.ts';
import type { Engine } from './engine.ts';
import { arrangementOf } from './node-parts.ts';

export interface DrawnObject extends FrameObject {
  readonly node: NodeId;
  /** It is about to be replaced, so no BVH is built for it and no pick meets it. */
  readonly isFleeting?: boolean;
}

/** What a picture of the scene holds, from any camera. The rasteriser, the tracer, picking and stills all read it. */
export interface DrawList {
  readonly objects: readonly DrawnObject[];
  readonly settings: FrameSettings;
}

/** The lights that the document itself lists, and that are on. */
export const addedLights = (scene: Scene): Light[] =>
  scene.lights
    .filter(({ visible }) => visible)
    .map((light) => ({ ...light, ...aimedBy(compose(light.position, light.rotation, [1, 1, 1])) }));

/**
 * The visible nodes that are on the GPU, with their parts arranged. They are posed for the timeline, and with a shutter
 * also around that moment.
 */
export function drawListOf({ runtime, residency }: Engine, shutter?: Shutter): DrawList {
  const { scene } = runtime;
  const session = runtime.session.getState();
  const wholeSeconds = sceneSeconds(scene, session);
  const pose = poser(shutter);
  const objects: DrawnObject[] = [];
  const lights = addedLights(scene);
  for (const node of scene.nodes) {
    const model = node.visible ? residency.modelOf(node) : undefined;
    if (!model) continue;
    const moment = momentOf(node, session, wholeSeconds);
    const { id, asset, wireframe, material, points, rays } = node;
    const placing = worldFromModel(node);
    const posed = moment ? pose(asset, model, moment) : model;
    const arrangement = arrangementOf(runtime, node, moment);
    const shown = arrangement ? posed.arranged(arrangement) : posed;
    // The ground stays where it is at rest, or it would follow every step of an animation.
    const groundHeight = moment && bounds.transform(session.assets[asset].bounds, placing).min[1];
    objects.push({ node: id, model: shown, worldFromModel: placing, wireframe, material, points, rays, groundHeight });
    const own = (moment && model.animator?.lights(moment)) ?? session.assets[asset]?.lights ?? [];
    for (const light of arrangement ? arrangedLights(arrangement, own) : own) lights.push(placedLight(light, placing));
  }
  const settings = {
    ...DEFAULT_FRAME_SETTINGS,
    ...scene.view,
    lights: lights.slice(0, MAX_LIGHTS),
    environment: runtime.panoramas.surroundings,
    sections: scene.sections.filter(({ enabled }) => enabled),
  };
  return { objects, settings };
}

/** Nodes that play the same clip of an asset share one pose. */
function poser(shutter: Shutter | undefined): (asset: AssetId, model: GpuModel, moment: Moment) => GpuModel {
  const clipsInUse = new Map<AssetId, number[]>();
  return (asset, model, moment) => {
    const clips = clipsInUse.get(asset) ?? [];
    if (!clips.includes(moment.clip)) clipsInUse.set(asset, [...clips, moment.clip]);
    return model.posed({ ...moment, shutter }, clipsInUse.get(asset)!.indexOf(moment.clip));
  };
}
