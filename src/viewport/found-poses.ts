import { TRAINER_NEAR, type Camera } from '../geometry/cameras/camera.ts';
import { UPRIGHT } from '../geometry/captures/sparse-model.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { MOST_FRUSTUMS, paintFrustum } from './frustums.ts';
import { SELECTION_COLOR } from './overlays/palette.ts';
import type { Shapes } from './overlays/shapes.ts';
import { seenAt, type Point } from '../controls/screen.ts';

/** The cameras stand about 4 from their middle while they are being found. */
const FRUSTUM_DEPTH = 0.3;
// oxfmt-ignore
const DOT: readonly Point[] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/** The cameras and points of a search for poses that is under way. */
export function paintFoundPoses(workbench: Workbench, shapes: Shapes, viewer: Camera): void {
  const { foundSoFar } = workbench.session.getState();
  if (!foundSoFar) return;
  const { lenses, cameras, positions, colors } = foundSoFar;
  const worldFromScene = mat4.compose([0, 0, 0], UPRIGHT, [1, 1, 1]);
  for (let point = 0; point < positions.length / 3; point++) {
    const at = seenAt(viewer, mat4.transformPoint(worldFromScene, vec3.at(positions, point)));
    if (!at) continue;
    const corners = DOT.map(([x, y]): Point => [at[0] + x, at[1] + y]);
    shapes.polygon(corners, [...vec3.scale(vec3.at(colors, point), 1 / 255), 1]);
  }
  for (let index = 0; index < cameras.length; index += Math.ceil(cameras.length / MOST_FRUSTUMS)) {
    const { lens, position, rotation } = cameras[index];
    const camera = { ...lenses[lens], worldFromView: mat4.compose(position, rotation, [1, 1, 1]), near: TRAINER_NEAR };
    paintFrustum(shapes, viewer, { camera, worldFromCapture: worldFromScene, depth: FRUSTUM_DEPTH }, SELECTION_COLOR);
  }
}
