import type { Camera } from '../geometry/cameras/camera.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { modelBounds } from '../runtime/node-bounds.ts';
import { nodesUnder } from '../scene/outline.ts';
import { worldFromModel } from '../scene/transform.ts';
import { clickAt, focusAt } from '../workbench/rays/pick.ts';
import { selectedIds } from '../workbench/selection.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { Gizmo } from './gizmo/gizmo.ts';
import { GRID_COLOR, SELECTION_COLOR } from './overlays/palette.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';
import type { Pointer } from './pointer-tool.ts';
import { selectionSubject } from './selection-subject.ts';

/** Selects objects by a click, and moves, turns and scales the selection by its gizmo. */
export class ObjectTool extends Gizmo {
  readonly #workbench: Workbench;
  constructor(workbench: Workbench) {
    super(workbench, () => selectionSubject(workbench));
    this.#workbench = workbench;
  }

  override paint(shapes: Shapes, camera: Camera): void {
    for (const node of nodesUnder(this.#workbench.scene, selectedIds(this.#workbench))) {
      if (!node.visible || bounds.isEmpty(modelBounds(this.#workbench.runtime, node))) continue;
      const corners = bounds
        .corners(modelBounds(this.#workbench.runtime, node))
        .map((corner) => mat4.transformPoint(worldFromModel(node), corner));
      const color: Rgba = [...(node.locked ? GRID_COLOR : SELECTION_COLOR), 0.9];
      corners.forEach((corner, index) => {
        for (const bit of [1, 2, 4])
          if (!(index & bit)) shapes.segment(camera, corner, corners[index | bit], 1.5, color);
      });
    }
    super.paint(shapes, camera);
  }

  click({ inFrame, shift, mod }: Pointer): void {
    void this.#workbench.jobs.alertOnFailure(clickAt(this.#workbench, ...inFrame, shift || mod));
  }

  doubleClick({ inFrame }: Pointer): void {
    void this.#workbench.jobs.alertOnFailure(focusAt(this.#workbench, ...inFrame));
  }
}
