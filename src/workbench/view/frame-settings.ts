import { DEFAULT_FRAME_SETTINGS, type FrameSettings } from '../../engine/frame/request.ts';
import { aimedBy, MAX_LIGHTS, placedLight, type Light } from '../../geometry/looks/light.ts';
import { compose } from '../../geometry/maths/mat4.ts';
import { momentOf, sceneSeconds } from '../../scene/clips.ts';
import type { Scene, SceneNode } from '../../scene/document.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { engineStore } from '../engine.ts';
import { surroundingsOf } from './environment.ts';

/** The document's lights, and then those that the visible nodes' files hold. */
function lightsOf(scene: Scene): Light[] {
  const { lights, nodes } = scene;
  const session = sessionStore.getState();
  const wholeSeconds = sceneSeconds(scene, session);
  const lightsIn = (node: SceneNode): readonly Light[] => {
    const moment = momentOf(node, session, wholeSeconds);
    const posed = moment && engineStore.getState().engine?.models.get(node.asset)?.animator?.lights(moment);
    return posed ?? session.assets[node.asset]?.lights ?? [];
  };
  const added = lights
    .filter(({ visible }) => visible)
    .map((light) => ({
      ...light,
      ...aimedBy(compose(light.position, light.rotation, [1, 1, 1])),
    }));
  const own = nodes
    .filter(({ visible }) => visible)
    .flatMap((node) => lightsIn(node).map((light) => placedLight(light, worldFromModel(node))));
  return [...added, ...own].slice(0, MAX_LIGHTS);
}

/** What the document says about how it is drawn, in the viewport and off screen alike. */
export function frameSettingsOf(scene: Scene): FrameSettings {
  const { view, sections } = scene;
  return {
    ...DEFAULT_FRAME_SETTINGS,
    ...view,
    lights: lightsOf(scene),
    environment: surroundingsOf(scene),
    sections: sections.filter(({ enabled }) => enabled),
  };
}
