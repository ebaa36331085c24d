import { pixelSizeAt, type Camera } from '../geometry/cameras/camera.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { anchorInWorld, anchorIsShown } from '../scene/anchors.ts';
import { transformOf } from '../scene/item-transforms.ts';
import type { Item } from '../scene/items.ts';
import { worldFromModel } from '../scene/transform.ts';
import { boundsCutBy } from '../workbench/editing/sections.ts';
import { itemsUnder } from '../workbench/item-bounds.ts';
import { selectedIds } from '../workbench/selection.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { ACTIVE_COLOR, NEUTRAL_COLOR, SELECTION_COLOR } from './overlays/palette.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';
import { inView, project, seenAt } from './screen.ts';

const HALO: Rgba = [0, 0, 0, 0.55];
const BEAM_PX = { selected: 170, other: 44 };
const ARC_PX = 22;

type Line = readonly [Vec3, Vec3];

const loop = (corners: readonly Vec3[]): Line[] =>
  corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);

const circle = (radius: number, z: number, steps: number): Vec3[] =>
  Array.from({ length: steps }, (_, i) => {
    const angle = (2 * Math.PI * (i + 0.5)) / steps;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  });

/** In the light's own axes, where it shines along -Z. */
function beamOf({ kind, coneDegrees }: Item<'lights'>['value'], length: number): Line[] {
  if (kind === 'point') return [];
  if (kind === 'sun') return circle(0.06 * length, 0, 4).map((start) => [start, vec3.add(start, [0, 0, -length])]);
  const half = (coneDegrees * Math.PI) / 360;
  const rim = (steps: number): Vec3[] => circle(length * Math.sin(half), -length * Math.cos(half), steps);
  return [...loop(rim(36)), ...rim(4).map((end): Line => [[0, 0, 0], end])];
}

/** In the plane's own axes: a rectangle a little larger than what it cuts. */
function outlineOf(workbench: Workbench, plane: Item<'sections'>): Line[] {
  const box = bounds.transform(boundsCutBy(workbench, plane.value), mat4.invert(worldFromModel(transformOf(plane))));
  if (bounds.isEmpty(box)) return [];
  const margin = 0.05 * bounds.longestSide(box);
  const [left, low, right, high] = [box.min[0] - margin, box.min[1] - margin, box.max[0] + margin, box.max[1] + margin];
  return loop([
    [left, low, 0],
    [right, low, 0],
    [right, high, 0],
    [left, high, 0],
  ]);
}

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

/** Measurements, the beams of lights, and the selected section planes. Their labels and icons belong to the page. */
export function paintGuides(workbench: Workbench, shapes: Shapes, camera: Camera): void {
  const [scene, selection] = [workbench.scene, new Set(selectedIds(workbench))];
  const { viewOnly, overlays } = workbench.session.getState();
  const isWanted = (id: string): boolean => overlays.annotations || selection.has(id);
  const paintIn = (item: Item<'lights' | 'sections'>, lines: readonly Line[], color: Rgba): void => {
    const matrix = worldFromModel(transformOf(item));
    for (const [from, to] of lines)
      shapes.segment(camera, mat4.transformPoint(matrix, from), mat4.transformPoint(matrix, to), 1.25, color);
  };
  for (const value of viewOnly ? [] : scene.lights) {
    if (!value.visible || !isWanted(value.id) || !seenAt(camera, value.position)) continue;
    const length =
      BEAM_PX[selection.has(value.id) ? 'selected' : 'other'] * pixelSizeAt(camera, inView(camera, value.position)[2]);
    paintIn({ list: 'lights', value }, beamOf(value, length), [...ACTIVE_COLOR, selection.has(value.id) ? 0.9 : 0.5]);
  }
  for (const item of itemsUnder(workbench, selectedIds(workbench))) {
    if (item.list !== 'sections') continue;
    paintIn(item, outlineOf(workbench, item), [...SELECTION_COLOR, 0.9]);
  }
  for (const { id, points } of scene.measurements) {
    if (!isWanted(id) || !points.every((anchor) => anchorIsShown(workbench.runtime, anchor))) continue;
    const inWorld = points.map((anchor) => anchorInWorld(workbench.runtime, anchor));
    paintRuler(shapes, camera, inWorld, selection.has(id) ? ACTIVE_COLOR : NEUTRAL_COLOR);
  }
}
