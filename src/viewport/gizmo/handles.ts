import { pixelSizeAt, type Camera } from '../../geometry/cameras/camera.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Transform } from '../../scene/document.ts';
import {
  cross,
  difference,
  distance,
  dot,
  inView,
  moved,
  project,
  towardsCamera,
  type Point,
} from '../../controls/screen.ts';

export const GIZMO_RADIUS_PX = 84;
/** An axis that points at the camera, or a plane seen on edge, cannot be dragged with any control. */
const MIN_AXIS_PX = 18;
const MIN_PLANE_FACING = 0.25;
const RING_STEPS = 96;

export type GizmoMode = 'move' | 'rotate' | 'scale';

export interface Handle {
  /** A `dot` moves across the view, or scales evenly. */
  readonly kind: 'arrow' | 'plane' | 'ring' | 'stretch' | 'dot';
  /** Absent for the handles that follow the view. */
  readonly axis?: 0 | 1 | 2;
  /** In world space: the line to slide along, or the normal of the plane to slide or turn in. */
  readonly direction: Vec3;
  /** On the screen: a polyline, a plane's corners or a dot's centre. */
  readonly outline: readonly Point[];
}

const AXES = [0, 1, 2] as const;

/** The gizmo at `pivot`, the same size on the screen at any distance. Scaling uses the object's axes, the rest the world's. */
export function layOutHandles(camera: Camera, tool: GizmoMode, pivot: Vec3, { rotation }: Transform): Handle[] {
  const depth = inView(camera, pivot)[2];
  const radius = GIZMO_RADIUS_PX * pixelSizeAt(camera, depth);
  if (!camera.orthographic && depth <= Math.max(camera.near, radius)) return [];

  const frame = tool === 'scale' ? mat4.compose([0, 0, 0], rotation, [1, 1, 1]) : mat4.IDENTITY;
  const unit = (axis: number): Vec3 => mat4.column(frame, axis % 3);
  const toCamera = vec3.normalize(towardsCamera(camera, pivot));
  const at = (u: Vec3, alongU: number, v: Vec3 = u, alongV = 0): Point =>
    project(camera, vec3.add(pivot, vec3.add(vec3.scale(u, alongU * radius), vec3.scale(v, alongV * radius))));
  const centre = project(camera, pivot);

  /** The half that faces the camera, growing to the whole as the ring is seen from the front. */
  const ring = (normal: Vec3, size: number): Point[] => {
    const facing = Math.abs(vec3.dot(normal, toCamera));
    const side = vec3.normalize(vec3.cross(normal, facing > 0.999 ? mat4.column(camera.worldFromView, 0) : toCamera));
    const front = vec3.cross(side, normal);
    const sweep = facing > 0.9 ? 2 * Math.PI : 1.1 * Math.PI;
    return Array.from({ length: RING_STEPS + 1 }, (_, step) => {
      const angle = sweep * (step / RING_STEPS - 0.5);
      return at(front, size * Math.cos(angle), side, size * Math.sin(angle));
    });
  };
  if (tool === 'rotate') {
    return [
      ...AXES.map((axis): Handle => ({ kind: 'ring', axis, direction: unit(axis), outline: ring(unit(axis), 0.85) })),
      { kind: 'ring', direction: toCamera, outline: ring(toCamera, 1.03) },
    ];
  }

  const kind = tool === 'move' ? 'arrow' : 'stretch';
  const lines = AXES.filter((axis) => distance(centre, at(unit(axis), 1)) >= MIN_AXIS_PX).map((axis): Handle => ({
    kind,
    axis,
    direction: unit(axis),
    outline: [at(unit(axis), 0.17), at(unit(axis), 1)],
  }));
  const planes = AXES.filter((axis) => tool === 'move' && Math.abs(toCamera[axis]) >= MIN_PLANE_FACING).map(
    (axis): Handle => {
      const corner = (u: number, v: number): Point => at(unit(axis + 1), u, unit(axis + 2), v);
      const outline = [corner(0.32, 0.32), corner(0.54, 0.32), corner(0.54, 0.54), corner(0.32, 0.54)];
      return { kind: 'plane', axis, direction: unit(axis), outline };
    },
  );
  return [{ kind: 'dot', direction: mat4.column(camera.worldFromView, 2), outline: [centre] }, ...planes, ...lines];
}

function distanceToSegment(point: Point, from: Point, to: Point): number {
  const span = difference(to, from);
  const along = dot(difference(point, from), span) / (dot(span, span) || 1);
  return distance(point, moved(from, span, clamp(along, 0, 1)));
}

function distanceToHandle(point: Point, { kind, outline }: Handle): number {
  if (kind === 'dot') return Math.max(0, distance(point, outline[0]) - 6);
  const next = (index: number): Point => outline[(index + 1) % outline.length];
  if (kind === 'plane') {
    const sides = outline.map((corner, i) => Math.sign(cross(difference(next(i), corner), difference(point, corner))));
    if (sides.every((side) => side === sides[0])) return 0;
  }
  const starts = kind === 'plane' ? outline : outline.slice(0, -1);
  return Math.min(...starts.map((start, i) => distanceToSegment(point, start, next(i))));
}

export function handleAt(handles: readonly Handle[], point: Point, reachPx: number): Handle | undefined {
  const distances = handles.map((handle) => distanceToHandle(point, handle));
  const nearest = Math.min(...distances);
  return nearest <= reachPx ? handles[distances.indexOf(nearest)] : undefined;
}
