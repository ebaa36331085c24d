import type { Camera } from '../geometry/cameras/camera.ts';
import { addMeasurement } from '../items/measurements/actions.ts';
import { findItem } from '../scene/items.ts';
import { pick } from '../workbench/rays/pick.ts';
import { select } from '../workbench/selection.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { ACTIVE_COLOR } from './overlays/palette.ts';
import type { Shapes } from './overlays/shapes.ts';
import type { Pointer, PointerTool } from './pointer-tool.ts';
import { paintRuler } from './ruler.ts';
import { seenAt, type Point } from './screen.ts';
import { viewportStore } from './store.ts';

async function addPoint(workbench: Workbench, { inFrame }: Pointer): Promise<void> {
  const hit = await pick(workbench, ...inFrame);
  if (!hit) return;
  const { kind, hits: earlier } = viewportStore(workbench).getState();
  const hits = [...earlier.filter(({ node }) => findItem(workbench.scene, node)), hit];
  const complete = hits.length === (kind === 'distance' ? 2 : 3);
  viewportStore(workbench).setState({ hits: complete ? [] : hits });
  if (complete) select(workbench, [addMeasurement(workbench, hits)]);
}

/** Each click on a surface adds a point. Drags stay with the camera, so the next point may be round the back. */
export class MeasureTool implements PointerTool {
  readonly #workbench: Workbench;

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
  }

  readonly cursor = 'crosshair';
  #pointer: Point | undefined;

  paint(shapes: Shapes, camera: Camera): void {
    const points = viewportStore(this.#workbench)
      .getState()
      .hits.map(({ point }) => point);
    const last = points.length > 0 && seenAt(camera, points[points.length - 1]);
    if (last && this.#pointer) shapes.stroke([last, this.#pointer], 1.25, [...ACTIVE_COLOR, 0.7]);
    paintRuler(shapes, camera, points, ACTIVE_COLOR);
  }

  hover(pointer: Pointer | undefined): void {
    this.#pointer = pointer?.at;
    if (viewportStore(this.#workbench).getState().hits.length > 0) this.#workbench.runtime.screen.present();
  }

  click(pointer: Pointer): void {
    void this.#workbench.jobs.alertOnFailure(addPoint(this.#workbench, pointer));
  }
}
