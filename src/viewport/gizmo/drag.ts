import { rayThrough, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Transform } from '../../scene/document.ts';
import { snapped } from '../../scene/snapping.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { difference, direction, dot, moved, project, towardsCamera, type Point } from '../../controls/screen.ts';
import { GIZMO_RADIUS_PX, type GizmoMode, type Handle } from './handles.ts';

/** All that was true when a handle was pressed. Every position of the drag is worked out from this, so nothing drifts. */
export interface Grab {
  readonly camera: Camera;
  readonly tool: GizmoMode;
  readonly handle: Handle;
  readonly at: Point;
  readonly transform: Transform;
  readonly pivotInModel: Vec3;
}

/** A move ends on multiples of `length`. A turn and a stretch go by steps from where they began. */
export interface Steps {
  readonly length: number;
  readonly degrees: number;
  readonly percent: number;
}

/** A ring that faces the camera less than this is rolled like a wheel seen on edge. */
const MIN_RING_FACING = 0.3;
const PX_PER_DOUBLING = 140;
const MIN_STRETCH = 0.01;
/** Near the horizon, one pixel would throw the object out of sight. In distances from the camera to the pivot. */
const MAX_REACH = 100;

/** Where the pointer's ray meets a plane through the pivot, from the pivot. Nothing beyond the horizon. */
function onPlane(camera: Camera, pivot: Vec3, normal: Vec3, at: Point): Vec3 | undefined {
  const ray = rayThrough(camera, ...at);
  const toPivot = vec3.subtract(pivot, ray.origin);
  const depth = vec3.dot(toPivot, normal) / vec3.dot(ray.direction, normal);
  const reach = MAX_REACH * Math.max(vec3.length(toPivot), vec3.length(towardsCamera(camera, pivot)));
  if (!(depth > (camera.orthographic ? -reach : 0) && depth < reach)) return undefined;
  return vec3.subtract(vec3.scale(ray.direction, depth), toPivot);
}

function slide({ camera, handle, at }: Grab, pivot: Vec3, to: Point): Vec3 | undefined {
  let [normal, from] = [handle.direction, at];
  if (handle.kind === 'arrow') {
    // Points of the arrow's line on the screen, cast onto the plane that holds the axis and best faces the camera.
    const [tail, tip] = handle.outline;
    const along = direction(tail, tip);
    const onLine = (point: Point): Point => moved(tail, along, dot(difference(point, tail), along));
    normal = vec3.cross(handle.direction, vec3.cross(towardsCamera(camera, pivot), handle.direction));
    [from, to] = [onLine(at), onLine(to)];
  }
  const [start, end] = [onPlane(camera, pivot, normal, from), onPlane(camera, pivot, normal, to)];
  if (!start || !end) return undefined;
  // Projected once more, so that the other coordinates keep their exact values.
  const offset = vec3.subtract(end, start);
  const alongDirection = vec3.scale(handle.direction, vec3.dot(offset, handle.direction));
  return handle.kind === 'arrow' ? alongDirection : vec3.subtract(offset, alongDirection);
}

function turnRadians({ camera, handle: { direction: axis }, at }: Grab, pivot: Vec3, to: Point): number | undefined {
  const toCamera = towardsCamera(camera, pivot);
  if (Math.abs(vec3.dot(axis, vec3.normalize(toCamera))) < MIN_RING_FACING) {
    const rim = vec3.add(pivot, vec3.scale(vec3.cross(axis, toCamera), 0.01));
    return dot(difference(to, at), direction(project(camera, pivot), project(camera, rim))) / GIZMO_RADIUS_PX;
  }
  const [start, end] = [onPlane(camera, pivot, axis, at), onPlane(camera, pivot, axis, to)];
  return start && end && Math.atan2(vec3.dot(vec3.cross(start, end), axis), vec3.dot(start, end));
}

function stretch({ camera, handle, at }: Grab, pivot: Vec3, to: Point): number {
  if (handle.kind === 'dot') return 2 ** (dot(difference(to, at), [1, -1]) / PX_PER_DOUBLING);
  const centre = project(camera, pivot);
  const along = direction(centre, handle.outline[1]);
  const reach = Math.max(GIZMO_RADIUS_PX / 4, dot(difference(at, centre), along));
  return Math.max(MIN_STRETCH, 1 + dot(difference(to, at), along) / reach);
}

/** The transform with the pointer at `to`, or nothing where the pointer means nothing. Turning and scaling keep the pivot still. */
export function draggedTransform(grab: Grab, to: Point, steps?: Steps): Transform | undefined {
  const { tool, handle, pivotInModel } = grab;
  const { position, rotation, scale } = grab.transform;
  const pivot = mat4.transformPoint(worldFromModel(grab.transform), pivotInModel);
  const aboutPivot = (change: Partial<Transform>): Transform => {
    const changed: Transform = { position: [0, 0, 0], rotation, scale, ...change };
    return { ...changed, position: vec3.subtract(pivot, mat4.transformPoint(worldFromModel(changed), pivotInModel)) };
  };

  if (tool === 'scale') {
    const free = stretch(grab, pivot, to);
    const factor = Math.max(MIN_STRETCH, steps ? 1 + snapped(free - 1, steps.percent / 100) : free);
    const scaled = (axis: number): number => scale[axis] * ((handle.axis ?? axis) === axis ? factor : 1);
    return aboutPivot({ scale: [scaled(0), scaled(1), scaled(2)] });
  }
  if (tool === 'rotate') {
    const radians = turnRadians(grab, pivot, to);
    if (radians === undefined) return undefined;
    const stepped = snapped(radians, steps && (steps.degrees * Math.PI) / 180);
    return aboutPivot({ rotation: quat.multiply(quat.fromAxisAngle(handle.direction, stepped), rotation) });
  }
  const offset = slide(grab, pivot, to);
  if (!offset) return undefined;
  const slides = (axis: number): boolean => Math.abs(offset[axis]) > 1e-4 * vec3.length(offset);
  const [x, y, z] = vec3
    .add(position, offset)
    .map((part, axis) => (slides(axis) ? snapped(part, steps?.length) : part));
  return { position: [x, y, z], rotation, scale };
}
