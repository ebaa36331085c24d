import { rayThrough, type Camera } from '../geometry/camera.ts';
import { isHeldOut } from '../geometry/fit-settings.ts';
import { transformPoint } from '../geometry/mat4.ts';
import * as vec3 from '../geometry/vec3.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { fitStore } from '../workbench/fit/store.ts';
import { ACTIVE_COLOR, SELECTION_COLOR } from './overlays/palette.ts';
import type { Shapes } from './overlays/shapes.ts';

/** In viewing distances. */
const DEPTH = 0.04;
const MOST_SHOWN = 400;

/** The cameras of the latest fit. Those of held-out photos have a colour of their own. */
export function paintFrustums(shapes: Shapes, viewer: Camera): void {
  const { status, shown, showsCameras, photo } = fitStore.getState();
  const node = currentScene().nodes.find(({ id }) => id === status?.node);
  if (!status || !shown || !node?.visible || !showsCameras || photo) return;
  // They would cover what is being cleaned.
  if (sessionStore.getState().tool === 'splats') return;
  const worldFromCapture = worldFromModel(node);
  const stride = Math.ceil(shown.cameras.length / MOST_SHOWN);
  for (let index = 0; index < shown.cameras.length; index += stride) {
    const camera = shown.cameras[index];
    const at = (across: number, down: number, depth: number): vec3.Vec3 => {
      const { origin, direction } = rayThrough(camera, across * camera.width, down * camera.height);
      return transformPoint(worldFromCapture, vec3.add(origin, vec3.scale(direction, depth * shown.distance)));
    };
    const [apex, corners] = [at(0, 0, 0), [at(0, 0, DEPTH), at(1, 0, DEPTH), at(1, 1, DEPTH), at(0, 1, DEPTH)]];
    const color = [...(isHeldOut(index, status.settings.holdout) ? ACTIVE_COLOR : SELECTION_COLOR), 0.85] as const;
    corners.forEach((corner, i) => {
      for (const end of [apex, corners[(i + 1) % 4]]) shapes.segment(viewer, corner, end, 1, color, false);
    });
  }
}
