import { rayThrough, type Camera } from '../geometry/cameras/camera.ts';
import { isHeldOut } from '../geometry/captures/fit-settings.ts';
import { transformPoint, type Mat4 } from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { worldFromModel } from '../scene/transform.ts';
import { fitStore } from '../workbench/fit/store.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { ACTIVE_COLOR, SELECTION_COLOR } from './overlays/palette.ts';
import type { Shapes } from './overlays/shapes.ts';

/** In viewing distances. */
const DEPTH = 0.04;
export const MOST_FRUSTUMS = 400;

interface Frustum {
  readonly camera: Camera;
  readonly worldFromCapture: Mat4;
  readonly depth: number;
}

export function paintFrustum(
  shapes: Shapes,
  viewer: Camera,
  { camera, worldFromCapture, depth }: Frustum,
  color: vec3.Vec3,
): void {
  const at = (across: number, down: number, distance: number): vec3.Vec3 => {
    const { origin, direction } = rayThrough(camera, across * camera.width, down * camera.height);
    return transformPoint(worldFromCapture, vec3.add(origin, vec3.scale(direction, distance)));
  };
  const [apex, corners] = [at(0, 0, 0), [at(0, 0, depth), at(1, 0, depth), at(1, 1, depth), at(0, 1, depth)]];
  corners.forEach((corner, i) => {
    for (const end of [apex, corners[(i + 1) % 4]]) shapes.segment(viewer, corner, end, 1, [...color, 0.85], false);
  });
}

/** The cameras of the latest fit. Those of held-out photos have a colour of their own. */
export function paintFrustums(workbench: Workbench, shapes: Shapes, viewer: Camera): void {
  const [{ status, shown, showsCameras }, { photo }] = [fitStore(workbench).getState(), workbench.session.getState()];
  const node = workbench.scene.nodes.find(({ id }) => id === status?.node);
  if (!status || !shown || !node?.visible || !showsCameras || photo) return;
  // They would cover what is being cleaned.
  if (workbench.session.getState().tool === 'splats') return;
  const worldFromCapture = worldFromModel(node);
  const stride = Math.ceil(shown.cameras.length / MOST_FRUSTUMS);
  for (let index = 0; index < shown.cameras.length; index += stride) {
    const color = isHeldOut(index, status.settings.holdout) ? ACTIVE_COLOR : SELECTION_COLOR;
    paintFrustum(
      shapes,
      viewer,
      { camera: shown.cameras[index], worldFromCapture, depth: DEPTH * shown.distance },
      color,
    );
  }
}
