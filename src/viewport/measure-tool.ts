import { createStore } from 'zustand/vanilla';
import type { Camera } from '../geometry/cameras/camera.ts';
import { findItem } from '../scene/items.ts';
import { currentScene } from '../scene/scene-store.ts';
import { addMeasurement } from '../workbench/editing/annotations.ts';
import { requestFrame } from '../workbench/view/frames.ts';
import { alertOnFailure } from '../workbench/jobs.ts';
import { pick, type Pick } from '../workbench/rays/pick.ts';
import { select } from '../workbench/editing/select.ts';
import { paintRuler } from './guides.ts';
import { ACTIVE_COLOR } from './overlays/palette.ts';
import type { Shapes } from './overlays/shapes.ts';
import type { Pointer, PointerTool } from './pointer-tool.ts';
import { seenAt, type Point } from './screen.ts';

export interface Measuring {
  readonly kind: 'distance' | 'angle';
  /** The points clicked so far. */
  readonly hits: readonly Pick[];
}

export const measuringStore = createStore<Measuring>(() => ({ kind: 'distance', hits: [] }));
measuringStore.subscribe(requestFrame);

async function addPoint({ inFrame }: Pointer): Promise<void> {
  const hit = await pick(...inFrame);
  if (!hit) return;
  const { kind, hits: earlier } = measuringStore.getState();
  const hits = [...earlier.filter(({ node }) => findItem(currentScene(), node)), hit];
  const complete = hits.length === (kind === 'distance' ? 2 : 3);
  measuringStore.setState({ hits: complete ? [] : hits });
  if (complete) select([addMeasurement(hits)]);
}

/** Each click on a surface adds a point. Drags stay with the camera, so the next point may be round the back. */
export class MeasureTool implements PointerTool {
  readonly cursor = 'crosshair';
  #pointer: Point | undefined;

  paint(shapes: Shapes, camera: Camera): void {
    const points = measuringStore.getState().hits.map(({ point }) => point);
    const last = points.length > 0 && seenAt(camera, points[points.length - 1]);
    if (last && this.#pointer) shapes.stroke([last, this.#pointer], 1.25, [...ACTIVE_COLOR, 0.7]);
    paintRuler(shapes, camera, points, ACTIVE_COLOR);
  }

  hover(pointer: Pointer | undefined): void {
    this.#pointer = pointer?.at;
    if (measuringStore.getState().hits.length > 0) requestFrame();
  }

  click(pointer: Pointer): void {
    void alertOnFailure(addPoint(pointer));
  }
}
