import { pixelSizeAt, type Camera } from '../geometry/cameras/camera.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { circleThrough, pointsAround } from '../geometry/measure/figures.ts';
import type { MeasurementKind } from '../items/measurements/kind.ts';
import { loop, type Line } from './lines.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';
import { inView, project, seenAt } from '../controls/screen.ts';

const HALO: Rgba = [0, 0, 0, 0.55];
const ARC_PX = 22;

/** In front of everything, with a dark edge. */
function paintMarks(shapes: Shapes, camera: Camera, lines: readonly Line[], points: readonly Vec3[], rgb: Vec3): void {
  for (const [color, growPx] of [
    [HALO, 1],
    [[...rgb, 1], 0],
  ] as const) {
    for (const [from, to] of lines) shapes.segment(camera, from, to, 1.5 + 2 * growPx, color, false);
    for (const point of points) if (seenAt(camera, point)) shapes.disc(project(camera, point), 3.5 + growPx, color);
  }
}

const path = (points: readonly Vec3[]): Line[] => points.slice(1).map((point, i) => [points[i], point]);

/** Points, and the lines from each to the next. */
export const paintRuler = (shapes: Shapes, camera: Camera, points: readonly Vec3[], rgb: Vec3): void =>
  paintMarks(shapes, camera, path(points), points, rgb);

/** The circle through three points, and its centre. */
export function paintCircle(shapes: Shapes, camera: Camera, points: readonly Vec3[], rgb: Vec3): void {
  const found = circleThrough(points);
  if (found) paintMarks(shapes, camera, loop(pointsAround(found, points[0], 64)), [found.center], rgb);
}

function arcOf(camera: Camera, [first, corner, last]: readonly Vec3[]): Line[] {
  if (!seenAt(camera, corner)) return [];
  const [from, to] = [first, last].map((end) => vec3.normalize(vec3.subtract(end, corner)));
  const radius = ARC_PX * pixelSizeAt(camera, inView(camera, corner)[2]);
  return path(
    Array.from({ length: 17 }, (_, step) =>
      vec3.add(corner, vec3.scale(vec3.normalize(vec3.between(from, to, step / 16)), radius)),
    ),
  );
}

export function paintMeasurement(
  shapes: Shapes,
  camera: Camera,
  kind: MeasurementKind,
  points: readonly Vec3[],
  rgb: Vec3,
): void {
  if (kind === 'diameter') paintCircle(shapes, camera, points, rgb);
  else if (kind === 'volume') paintMarks(shapes, camera, [], [points[0]], rgb);
  else if (kind === 'area') paintMarks(shapes, camera, loop(points), points, rgb);
  else paintMarks(shapes, camera, [...path(points), ...(kind === 'angle' ? arcOf(camera, points) : [])], points, rgb);
}
