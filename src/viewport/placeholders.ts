import type { Camera } from '../geometry/cameras/camera.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { modelBounds, visibleNodes } from '../runtime/node-bounds.ts';
import { worldFromModel } from '../scene/transform.ts';
import { missingNames } from '../workbench/documents/missing-files.ts';
import type { Workbench } from '../workbench/workbench.ts';
import type { Rgba, Shapes } from './overlays/shapes.ts';

const AMBER: Rgba = [0.95, 0.65, 0.2, 0.9];

/** A crossed box where each object stands whose files are missing. */
export function paintPlaceholders(workbench: Workbench, shapes: Shapes, camera: Camera): void {
  for (const node of visibleNodes(workbench.runtime).filter((each) => missingNames(workbench, each).length > 0)) {
    const corners = bounds
      .corners(modelBounds(workbench.runtime, node))
      .map((corner) => mat4.transformPoint(worldFromModel(node), corner));
    corners.forEach((corner, index) => {
      for (const other of [index ^ 1, index ^ 2, index ^ 4, index ^ 7].filter((candidate) => candidate > index)) {
        shapes.segment(camera, corner, corners[other], other === (index ^ 7) ? 0.75 : 1.5, AMBER);
      }
    });
  }
}
