import { pixelOf, storedDepthOf, type Camera } from '../../geometry/cameras/camera.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { direction, inView, moved, type Point } from '../../controls/screen.ts';

/** In display space, from 0 to 1, not premultiplied. */
export type Rgba = readonly [number, number, number, number];

/** x and y in CSS pixels, nearness, then the colour. */
export const FLOATS_PER_VERTEX = 7;
/** Nearness is depth as the frame stores it, which never passes 1. */
const IN_FRONT = 2;

/** Flat, coloured triangles on the screen, in painting order. WebGPU's own lines are always one device pixel wide. */
export class Shapes {
  readonly vertices: number[] = [];

  /** Convex, and in front of the scene. */
  polygon(corners: readonly Point[], color: Rgba): void {
    for (let i = 2; i < corners.length; i++) {
      for (const corner of [corners[0], corners[i - 1], corners[i]]) this.vertices.push(...corner, IN_FRONT, ...color);
    }
  }

  disc(centre: Point, radiusPx: number, color: Rgba): void {
    const rim = Array.from({ length: 24 }, (_, i): Point => {
      const angle = (i * Math.PI) / 12;
      return moved(centre, [Math.cos(angle), Math.sin(angle)], radiusPx);
    });
    this.polygon(rim, color);
  }

  /** For a line that bends gently. It lies in front of the scene unless each point's nearness is given. */
  stroke(points: readonly Point[], widthPx: number, color: Rgba, nearness?: readonly number[]): void {
    const edge = (i: number, side: number): void => {
      const [x, y] = direction(points[Math.max(0, i - 1)], points[Math.min(points.length - 1, i + 1)]);
      this.vertices.push(...moved(points[i], [-y, x], (side * widthPx) / 2), nearness?.[i] ?? IN_FRONT, ...color);
    };
    for (let i = 1; i < points.length; i++) {
      for (const side of [1, -1]) {
        edge(i - 1, side);
        edge(i, side);
        edge(side > 0 ? i : i - 1, -side);
      }
    }
  }

  /** A segment of the world, which the scene can hide unless that is turned off. */
  segment(camera: Camera, from: Vec3, to: Vec3, widthPx: number, color: Rgba, hidable = true): void {
    const ends = clipToView(camera, inView(camera, from), inView(camera, to));
    const points = ends.map((end) => pixelOf(camera, end));
    const nearness = ends.map((end) => storedDepthOf(camera, end[2]));
    this.stroke(points, widthPx, color, hidable ? nearness : undefined);
  }
}

/** Liang and Barsky's clipping, to a frustum twice as wide as the picture. Returns two ends or none. */
function clipToView({ near, fx, fy, width, height, orthographic }: Camera, from: Vec3, to: Vec3): Vec3[] {
  const margins = ([x, y, z]: Vec3): number[] => {
    const [across, down] = orthographic ? [width, height] : [z * width, z * height];
    return [orthographic ? 1 : z - near, across - x * fx, across + x * fx, down - y * fy, down + y * fy];
  };
  const atEnd = margins(to);
  let [enter, leave] = [0, 1];
  for (const [plane, start] of margins(from).entries()) {
    const end = atEnd[plane];
    if (start < 0 && end < 0) return [];
    if (start < 0) enter = Math.max(enter, start / (start - end));
    if (end < 0) leave = Math.min(leave, start / (start - end));
  }
  return enter < leave ? [enter, leave].map((t) => vec3.add(from, vec3.scale(vec3.subtract(to, from), t))) : [];
}
