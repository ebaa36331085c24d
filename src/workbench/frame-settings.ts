import { DEFAULT_FRAME_SETTINGS, type FrameSettings } from '../engine/frame/request.ts';
import { column, compose } from '../geometry/mat4.ts';
import { scale } from '../geometry/vec3.ts';
import type { Scene } from '../scene/document.ts';

/** What the document says about how it is drawn, in the viewport and off screen alike. */
export function frameSettingsOf({ view, lights, sections }: Scene): FrameSettings {
  return {
    ...DEFAULT_FRAME_SETTINGS,
    ...view,
    lights: lights
      .filter(({ visible }) => visible)
      .map((light) => ({
        ...light,
        direction: scale(column(compose(light.position, light.rotation, [1, 1, 1]), 2), -1),
      })),
    sections: sections.filter(({ enabled }) => enabled),
  };
}
