import { pixelSizeAt, type Camera } from '../geometry/cameras/camera.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { Line } from './lines.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';
import { inView, project, seenAt } from './screen.ts';

const HALO: Rgba = [0, 0, 0, 0.55];
const ARC_PX = 22;

/** A measurement's points and the lines between them, in front of everything. */
export function paintRuler(shapes: Shapes, camera: Camera, points: readonly Vec3[], rgb: Vec3): void {
  const lines = points.slice(1).map((point, i): Line => [points[i], point]);
  if (points.length === 3 && seenAt(camera, points[1])) {
    const arms = [points[0], points[2]].map((end) => vec3.normalize(vec3.subtract(end, points[1])));
    const radius = ARC_PX * pixelSizeAt(camera, inView(camera, points[1])[2]);
    const onArc = (share: number): Vec3 =>
      vec3.add(
        points[1],
        vec3.scale(vec3.normalize(vec3.add(vec3.scale(arms[0], 1 - share), vec3.scale(arms[1], share))), radius),
      );
    for (let step = 0; step < 16; step++) lines.push([onArc(step / 16), onArc((step + 1) / 16)]);
  }
  for (const [color, growPx] of [
    [HALO, 1],
    [[...rgb, 1], 0],
  ] as const) {
    for (const [from, to] of lines) shapes.segment(camera, from, to, 1.5 + 2 * growPx, color, false);
    for (const point of points) if (seenAt(camera, point)) shapes.disc(project(camera, point), 3.5 + growPx, color);
  }
}
