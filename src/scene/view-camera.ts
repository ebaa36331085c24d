import * as bounds from '../geometry/maths/bounds.ts';
import { focalLengthPx, lookAt, type Camera } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { fromAxisAngle } from '../geometry/maths/quat.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { CameraPose } from './document.ts';

const WORLD_UP: vec3.Vec3 = [0, 1, 0];
const FRAMING_MARGIN = 1.15;
/** An orthographic view reaches this many times the scene's depth, for the ground grid and for stray splats. */
const FAR_SCENE_DEPTHS = 16;

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

export function worldFromPose({ position, target, rollDegrees = 0 }: CameraPose): mat4.Mat4 {
  const roll = mat4.compose([0, 0, 0], fromAxisAngle([0, 0, 1], radians(rollDegrees)), [1, 1, 1]);
  return mat4.multiply(lookAt(position, target, WORLD_UP), roll);
}

/**
 * Reversed floating-point depth loses nothing to a close near plane, but splats at the lens fill the picture. So it is
 * a small share of whichever is less: the distance to the target, or the smallest thing there is to fly up to.
 */
export function nearPlane({ position, target }: CameraPose, boxes: readonly bounds.Bounds[]): number {
  const distance = vec3.distance(position, target);
  const smallest = boxes.reduce((least, box) => Math.min(least, bounds.longestSide(box) || least), distance);
  return Math.max(0.02 * smallest, 1e-6 * distance);
}

/** `boxes` are those of the objects in view, in world space. */
export function cameraFor(pose: CameraPose, width: number, height: number, boxes: readonly bounds.Bounds[]): Camera {
  const focalPx = focalLengthPx(height, radians(pose.fieldOfViewDegrees));
  const worldFromView = worldFromPose(pose);
  const camera = { worldFromView, width, height, fx: focalPx, fy: focalPx, near: nearPlane(pose, boxes) };
  return pose.orthographic ? flattened(camera, vec3.distance(pose.position, pose.target), boxes) : camera;
}

/**
 * The orthographic camera that shows things at `distance` as large as `camera` does. It stands behind all the boxes,
 * so that coming closer magnifies and never cuts into an object.
 */
function flattened(camera: Camera, distance: number, boxes: readonly bounds.Bounds[]): Camera {
  const viewFromWorld = mat4.invert(camera.worldFromView);
  let [least, most] = [0, distance];
  for (const corner of boxes.filter((box) => !bounds.isEmpty(box)).flatMap(bounds.corners)) {
    const depth = mat4.transformPoint(viewFromWorld, corner)[2];
    [least, most] = [Math.min(least, depth), Math.max(most, depth)];
  }
  const margin = 0.02 * (most - least);
  return {
    ...camera,
    worldFromView: mat4.multiply(camera.worldFromView, mat4.translation([0, 0, least - 2 * margin])),
    fx: camera.fx / distance,
    fy: camera.fy / distance,
    near: margin,
    orthographic: { far: FAR_SCENE_DEPTHS * (most - least) },
  };
}

/** Looks at the middle of `box` from the same direction as before, from just far enough to see all of it. */
export function poseFraming(box: bounds.Bounds, pose: CameraPose, aspect: number): CameraPose {
  if (bounds.isEmpty(box)) return pose;
  const worldFromView = worldFromPose(pose);
  const [right, down, forward] = [0, 1, 2].map((index) => mat4.column(worldFromView, index));
  const slope = Math.tan(radians(pose.fieldOfViewDegrees) / 2) / FRAMING_MARGIN;
  const target = bounds.center(box);
  const needed = bounds.corners(box).map((corner) => {
    const offset = vec3.subtract(corner, target);
    const across = Math.max(Math.abs(vec3.dot(offset, right)) / aspect, Math.abs(vec3.dot(offset, down)));
    return across / slope - (pose.orthographic ? 0 : vec3.dot(offset, forward));
  });
  // The second term backs away from a line seen end on; a single point is seen from one unit away.
  const distance = Math.max(...needed, 0.6 * bounds.longestSide(box)) || 1;
  return { ...pose, target, position: vec3.subtract(target, vec3.scale(forward, distance)) };
}
