import type { Camera } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { Transform } from '../scene/document.ts';
import { worldFromModel } from '../scene/transform.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';

export type Line = readonly [Vec3, Vec3];

export const loop = (corners: readonly Vec3[]): Line[] =>
  corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);

/** Thin lines that are given in the axes of a transform. */
export function paintLines(
  shapes: Shapes,
  camera: Camera,
  frame: Transform,
  lines: readonly Line[],
  color: Rgba,
): void {
  const matrix = worldFromModel(frame);
  for (const [from, to] of lines)
    shapes.segment(camera, mat4.transformPoint(matrix, from), mat4.transformPoint(matrix, to), 1.25, color);
}
