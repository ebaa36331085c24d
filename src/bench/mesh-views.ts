import { focalLengthPx, lookAt, type Camera } from '../geometry/cameras/camera.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { framingBounds, type Model } from '../geometry/models/model.ts';

export interface MeshView {
  /** Both as shares of the model's box. */
  readonly eye: Vec3;
  readonly target: Vec3;
}

export const SPONZA_PATH = 'architecture/sponza_cd.glb';
export const SPONZA: MeshView = { eye: [0.8, 0.2, 0.5], target: [0.2, 0.3, 0.5] };
export const RING: MeshView = { eye: [0.6, 2, 1.3], target: [0.5, 0.5, 0.5] };
export const BUNNY: MeshView = { eye: [0.6, 0.7, 1.9], target: [0.5, 0.5, 0.5] };

/** A camera of 1920 x 1080 pixels, which sees 60 degrees from top to bottom. */
export function cameraFor(model: Model, { eye, target }: MeshView): Camera {
  const box = framingBounds(model);
  const inBox = (shares: Vec3): Vec3 => {
    const [x, y, z] = shares.map((share, axis) => box.min[axis] + share * bounds.size(box)[axis]);
    return [x, y, z];
  };
  const focal = focalLengthPx(1080, Math.PI / 3);
  const worldFromView = lookAt(inBox(eye), inBox(target), [0, 1, 0]);
  return { worldFromView, width: 1920, height: 1080, fx: focal, fy: focal, near: 1e-3 * bounds.longestSide(box) };
}
