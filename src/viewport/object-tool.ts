import type { Camera } from '../geometry/cameras/camera.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { modelBounds } from '../runtime/node-bounds.ts';
import { partsOf } from '../runtime/node-parts.ts';
import { nodesUnder } from '../scene/outline.ts';
import { worldFromModel } from '../scene/transform.ts';
import { clickAt } from '../workbench/parts/clicks.ts';
import { focusAt } from '../workbench/rays/pick.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { Gizmo } from './gizmo/gizmo.ts';
import { GRID_COLOR, SELECTION_COLOR } from './overlays/palette.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';
import type { Pointer } from './pointer-tool.ts';
import { selectionSubject } from './selection-subject.ts';

const DOUBLE_CLICK_MS = 300;

/** Selects objects and parts by a click, and moves, turns and scales the selection by its gizmo. */
export class ObjectTool extends Gizmo {
  readonly #workbench: Workbench;
  #clickedMs = -Infinity;

  constructor(workbench: Workbench) {
    super(workbench, () => selectionSubject(workbench));
    this.#workbench = workbench;
  }

  override paint(shapes: Shapes, camera: Camera): void {
    const { scene, session, runtime } = this.#workbench;
    const { selection, selectedParts } = session.getState();
    for (const node of nodesUnder(scene, selection)) {
      const box =
        (selectedParts && partsOf(runtime, node)?.boundsOf(selectedParts.parts)) ?? modelBounds(runtime, node);
      if (!node.visible || bounds.isEmpty(box)) continue;
      const corners = bounds.corners(box).map((corner) => mat4.transformPoint(worldFromModel(node), corner));
      const color: Rgba = [...(node.locked ? GRID_COLOR : SELECTION_COLOR), 0.9];
      corners.forEach((corner, index) => {
        for (const bit of [1, 2, 4])
          if (!(index & bit)) shapes.segment(camera, corner, corners[index | bit], 1.5, color);
      });
    }
    super.paint(shapes, camera);
  }

  click({ inFrame, shift, mod, alt }: Pointer): void {
    const isSecond = performance.now() - this.#clickedMs < DOUBLE_CLICK_MS;
    this.#clickedMs = performance.now();
    // A double click turns the camera, and must not go on from an object to one of its parts.
    const staysOutside = isSecond && !this.#workbench.session.getState().selectedParts;
    const reach = alt ? 'part' : staysOutside ? 'object' : undefined;
    void this.#workbench.jobs.alertOnFailure(clickAt(this.#workbench, ...inFrame, { extend: shift || mod, reach }));
  }

  doubleClick({ inFrame }: Pointer): void {
    void this.#workbench.jobs.alertOnFailure(focusAt(this.#workbench, ...inFrame));
  }
}
