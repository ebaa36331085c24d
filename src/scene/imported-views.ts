import * as bounds from '../geometry/maths/bounds.ts';
import { clamp } from '../geometry/maths/clamp.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { NamedCamera } from '../geometry/cameras/named-camera.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { DEFAULT_POSE, LIMITS, newId, poseSchema, type CameraPose, type NodeId } from './document.ts';
import { addItems, type Change } from './edits.ts';
import { rolledTo } from './view-pose.ts';

const DEGREES_PER_RADIAN = 180 / Math.PI;
/** A camera that faces away from the model's middle orbits a point this far ahead, in sides of its box. */
const LEAST_REACH = 0.1;

/** A file's camera has no target, so it gets the point of its line of sight that is nearest the middle of `box`. */
export function poseOf({ modelFromView, lens }: NamedCamera, box: bounds.Bounds): CameraPose {
  const [down, ahead, eye] = [1, 2, 3].map((index) => mat4.column(modelFromView, index));
  const along = (distance: number): vec3.Vec3 => vec3.add(eye, vec3.scale(vec3.normalize(ahead), distance));
  const toMiddle = vec3.dot(vec3.subtract(bounds.center(box), eye), vec3.normalize(ahead));
  const reach = Math.max(toMiddle, LEAST_REACH * bounds.longestSide(box)) || 1;
  if ('fieldOfViewRadians' in lens) {
    const fieldOfViewDegrees = clamp(lens.fieldOfViewRadians * DEGREES_PER_RADIAN, 1, 170);
    return rolledTo({ position: eye, target: along(reach), fieldOfViewDegrees }, down);
  }
  // An orthographic pose spans what its field of view does at the target, so the distance sets its height.
  const { fieldOfViewDegrees } = DEFAULT_POSE;
  const distance = lens.orthographicHeight / (2 * Math.tan(fieldOfViewDegrees / DEGREES_PER_RADIAN / 2));
  return rolledTo(
    { position: along(reach - distance), target: along(reach), fieldOfViewDegrees, orthographic: true },
    down,
  );
}

/** Saves views that follow a node, as many as the scene has room for. `box` is the node's own. */
export function addImportedViews(node: NodeId, box: bounds.Bounds, cameras: readonly NamedCamera[]): Change {
  const views = cameras
    .slice(0, LIMITS.itemsOfAKind)
    .map((camera, index) => {
      const name = camera.name.trim().slice(0, LIMITS.nameLength) || `Camera ${index + 1}`;
      return { id: newId(), name, node, camera: poseOf(camera, box) };
    })
    .filter(({ camera }) => poseSchema.safeParse(camera).success);
  return (scene) => addItems('savedViews', views.slice(0, LIMITS.itemsOfAKind - scene.savedViews.length))(scene);
}

/** How far from a camera's line of sight its view may lie, as a share of the distance from the eye to the target. */
const SIGHT_SLACK = 1e-6;

/** Whether `poseOf` made the pose of this camera. A saved view does not record that, and its name may be changed. */
export function isPoseOf({ modelFromView }: NamedCamera, { position, target }: CameraPose): boolean {
  const [ahead, eye] = [vec3.normalize(mat4.column(modelFromView, 2)), mat4.column(modelFromView, 3)];
  const slack = SIGHT_SLACK * vec3.distance(position, target);
  return [position, target].every((point) => vec3.length(vec3.cross(vec3.subtract(point, eye), ahead)) <= slack);
}
