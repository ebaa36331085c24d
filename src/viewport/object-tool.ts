import * as bounds from '../geometry/maths/bounds.ts';
import type { Camera } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { nodesUnder } from '../scene/outline.ts';
import { currentScene } from '../scene/scene-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { alertOnFailure } from '../workbench/jobs.ts';
import { modelBounds } from '../workbench/node-bounds.ts';
import { clickAt, focusAt } from '../workbench/rays/pick.ts';
import { chosenIds } from '../workbench/editing/select.ts';
import { Gizmo } from './gizmo/gizmo.ts';
import { GRID_COLOR, SELECTION_COLOR } from './overlays/palette.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';
import type { Pointer } from './pointer-tool.ts';
import { selectionSubject } from './selection-subject.ts';

/** Selects objects by a click, and moves, turns and scales the selection by its gizmo. */
export class ObjectTool extends Gizmo {
  constructor() {
    super(selectionSubject);
  }

  override paint(shapes: Shapes, camera: Camera): void {
    for (const node of nodesUnder(currentScene(), chosenIds())) {
      if (!node.visible || bounds.isEmpty(modelBounds(node))) continue;
      const corners = bounds
        .corners(modelBounds(node))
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
    void alertOnFailure(clickAt(...inFrame, shift || mod));
  }

  doubleClick({ inFrame }: Pointer): void {
    void alertOnFailure(focusAt(...inFrame));
  }
}
