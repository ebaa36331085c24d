/** Which chunks a camera sees, and how large. */
import { principalPoint, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { SplatChunk } from '../../geometry/splats/splat-levels.ts';

export interface Sight {
  /** How many pixels a unit of the model covers at the chunk's nearest point. */
  readonly pxPerUnit: number;
  /** About what share of the picture it would cover if nothing hid it. */
  readonly share: number;
}

/** Chunks this far outside the picture count as seen, as a share of its side: their splats may reach in. */
const MARGIN = 0.05;
/** From inside a chunk, most of what it shows is still some way off. This is a share of its diagonal. */
const LEAST_DISTANCE = 0.1;

/** In the model's coordinates. Points in view are on the positive side of each. */
function frustumPlanes(camera: Camera, viewFromModel: mat4.Mat4): number[][] {
  const { width, height, fx, fy, near, orthographic } = camera;
  const [cx, cy] = principalPoint(camera);
  const side = (x: number, y: number, reach: number): number[] => (orthographic ? [x, y, 0, reach] : [x, y, reach, 0]);
  const inView = [
    side(fx, 0, cx + MARGIN * width),
    side(-fx, 0, (1 + MARGIN) * width - cx),
    side(0, fy, cy + MARGIN * height),
    side(0, -fy, (1 + MARGIN) * height - cy),
    [0, 0, 1, -near],
  ];
  return inView.map((plane) =>
    [0, 4, 8, 12].map((column) => plane.reduce((sum, value, row) => sum + value * viewFromModel[column + row], 0)),
  );
}

/** The function gives undefined for a chunk that is out of view. It runs for every chunk in every frame. */
export function sighter(camera: Camera, worldFromModel: mat4.Mat4): (chunk: SplatChunk) => Sight | undefined {
  const viewFromModel = mat4.multiply(mat4.invert(camera.worldFromView), worldFromModel);
  const planes = frustumPlanes(camera, viewFromModel);
  const eye = mat4.column(mat4.invert(viewFromModel), 3);
  const scales = [0, 1, 2].map((axis) => Math.hypot(...mat4.column(worldFromModel, axis)));
  const pxPerDepth = Math.max(camera.fx, camera.fy) * Math.max(...scales);
  return ({ bounds: { min, max }, core }) => {
    for (const plane of planes) {
      let reach = plane[3];
      for (let axis = 0; axis < 3; axis++) reach += plane[axis] * (plane[axis] > 0 ? max : min)[axis];
      if (reach < 0) return undefined;
    }
    let [gapSquared, diagonalSquared] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      gapSquared += (scales[axis] * Math.max(0, core.min[axis] - eye[axis], eye[axis] - core.max[axis])) ** 2;
      diagonalSquared += (scales[axis] * (core.max[axis] - core.min[axis])) ** 2;
    }
    const [gap, diagonal] = [Math.sqrt(gapSquared), Math.sqrt(diagonalSquared)];
    const depth = camera.orthographic ? 1 : Math.max(gap, LEAST_DISTANCE * diagonal, camera.near);
    const acrossPx = (camera.fy * diagonal) / (camera.orthographic ? 1 : gap + diagonal / 2 || camera.near);
    return {
      pxPerUnit: pxPerDepth / depth,
      share: Math.min(1, (1 + acrossPx ** 2 / 4) / (camera.width * camera.height)),
    };
  };
}
