import { DEFAULT_FRAME_SETTINGS, type FrameSettings } from '../engine/frame/request.ts';
import { MAX_LIGHTS, placedLight, type Light } from '../geometry/light.ts';
import { column, compose } from '../geometry/mat4.ts';
import { scale } from '../geometry/vec3.ts';
import type { Scene } from '../scene/document.ts';
import { sessionStore } from '../scene/session-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { surroundingsOf } from './environment.ts';

/** The document's lights, and then those that the visible nodes' files hold. */
function lightsOf({ lights, nodes }: Scene): Light[] {
  const { assets } = sessionStore.getState();
  const added = lights
    .filter(({ visible }) => visible)
    .map((light) => ({
      ...light,
      direction: scale(column(compose(light.position, light.rotation, [1, 1, 1]), 2), -1),
    }));
  const own = nodes
    .filter(({ visible }) => visible)
    .flatMap((node) => assets[node.asset]?.lights?.map((light) => placedLight(light, worldFromModel(node))) ?? []);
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
