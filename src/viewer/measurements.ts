/** It is fetched only for a scene that has measurements. */
import { inView } from '../controls/screen.ts';
import { pixelOf, type Camera } from '../geometry/cameras/camera.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { circleThrough, pointsAround } from '../geometry/measure/figures.ts';
import type { Measurement } from '../items/measurements/kind.ts';
import { formatMeasurement, labelPoint } from '../items/measurements/measure.ts';
import type { SceneRuntime } from '../runtime/scene-runtime.ts';
import { anchorInWorld, anchorIsShown } from '../scene/anchors.ts';
import { box, drawing } from './dom.ts';
import { pinTo, type Overlay } from './pins.ts';

/** The points that a measurement's line runs through, and those that get a dot. */
function figureOf({ kind }: Measurement, points: readonly Vec3[]): Record<'line' | 'dots', readonly Vec3[]> {
  if (kind === 'volume') return { line: [], dots: [points[0]] };
  const circle = kind === 'diameter' && circleThrough(points);
  const line = circle ? pointsAround(circle, points[0], 64) : points;
  return { line: kind ? [...line, line[0]] : line, dots: circle ? [circle.center] : points };
}

/** In SVG's path syntax. It is cut off where it passes behind the camera. */
function segment(camera: Camera, from: Vec3, to: Vec3): string {
  const [near, far] = [inView(camera, from), inView(camera, to)].sort((a, b) => a[2] - b[2]);
  if (far[2] <= camera.near) return '';
  const cut = near[2] < camera.near ? vec3.between(near, far, (camera.near - near[2]) / (far[2] - near[2])) : near;
  return `M${pixelOf(camera, cut).join()}L${pixelOf(camera, far).join()}`;
}

export function measurementOverlay(runtime: SceneRuntime): Overlay {
  const shown = runtime.scene.measurements.filter(({ points }) => points.every((at) => anchorIsShown(runtime, at)));
  const labels = shown.map((measurement) => box('value', formatMeasurement(runtime, measurement)));
  const [lines, dots] = [drawing('lines'), drawing('dots')];
  return {
    element: box('overlay', lines.svg, dots.svg, ...labels),
    follow(camera) {
      const figures = shown.map((each) =>
        figureOf(
          each,
          each.points.map((at) => anchorInWorld(runtime, at)),
        ),
      );
      lines.draw(figures.flatMap(({ line }) => line.slice(1).map((to, at) => segment(camera, line[at], to))).join(''));
      dots.draw(figures.flatMap((figure) => figure.dots.map((dot) => segment(camera, dot, dot))).join(''));
      shown.forEach((measurement, at) => pinTo(labels[at], camera, labelPoint(runtime, measurement)));
    },
  };
}
