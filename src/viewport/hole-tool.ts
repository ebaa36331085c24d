import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { loop } from './lines.ts';
import { ACTIVE_COLOR, NEUTRAL_COLOR, UNDERLAY } from './overlays/palette.ts';
import type { Pointer, PointerTool } from './pointer-tool.ts';
import { difference, distance, dot, moved, seenAt, type Point } from '../controls/screen.ts';
import { viewportStore } from './store.ts';

/** How near to a rim the pointer must come. */
const REACH_PX = 24;

export interface HoleChoice {
  /** In the world. */
  readonly rims: readonly (readonly Vec3[])[];
  readonly chosen: readonly number[];
  readonly hovered: number | undefined;
  readonly onHover: (hole: number | undefined) => void;
  readonly onClick: (hole: number) => void;
}

function distanceToSegment(point: Point, from: Point, to: Point): number {
  const along = difference(to, from);
  const share = dot(difference(point, from), along) / (dot(along, along) || 1);
  return distance(point, moved(from, along, Math.max(0, Math.min(1, share))));
}

/** Outlines the chosen holes and the one under the pointer, and tells which is clicked. */
export function holeTool(workbench: Workbench, { rims, chosen, hovered, onHover, onClick }: HoleChoice): PointerTool {
  const holeAt = ({ at }: Pointer): number | undefined => {
    const { camera } = viewportStore(workbench).getState();
    let [nearest, least] = [undefined as number | undefined, REACH_PX];
    rims.forEach((rim, hole) => {
      const points = rim.map((point) => camera && seenAt(camera, point));
      points.forEach((to, i) => {
        const from = points.at(i - 1);
        const apart = from && to ? distanceToSegment(at, from, to) : Infinity;
        if (apart < least) [nearest, least] = [hole, apart];
      });
    });
    return nearest;
  };
  return {
    cursor: hovered === undefined ? 'crosshair' : 'pointer',
    paint(shapes, camera) {
      for (const hole of hovered === undefined ? chosen : [hovered, ...chosen]) {
        const color = chosen.includes(hole) ? ACTIVE_COLOR : NEUTRAL_COLOR;
        const rim = loop(rims[hole]);
        for (const [from, to] of rim) shapes.segment(camera, from, to, 6, UNDERLAY, false);
        for (const [from, to] of rim) shapes.segment(camera, from, to, 4, [...color, 1], false);
      }
    },
    hover: (pointer) => onHover(pointer && holeAt(pointer)),
    click(pointer) {
      const hole = holeAt(pointer);
      if (hole !== undefined) onClick(hole);
    },
  };
}
