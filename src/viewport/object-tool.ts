import type { Camera } from '../geometry/cameras/camera.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { modelBounds, sceneBounds } from '../runtime/node-bounds.ts';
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
/** More objects than this share one box, since their own would hide them. */
const MAX_OUTLINES = 200;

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
    const outline = (corners: readonly Vec3[], isLocked?: boolean): void => {
      const color: Rgba = [...(isLocked ? GRID_COLOR : SELECTION_COLOR), 0.9];
      corners.forEach((corner, index) => {
        for (const bit of [1, 2, 4])
          if (!(index & bit)) shapes.segment(camera, corner, corners[index | bit], 1.5, color);
      });
    };
    const nodes = nodesUnder(scene, selection).filter(({ visible }) => visible);
    const all = nodes.length > MAX_OUTLINES ? sceneBounds(runtime, nodes) : bounds.EMPTY;
    if (!bounds.isEmpty(all)) outline(bounds.corners(all));
    for (const node of nodes.length > MAX_OUTLINES ? [] : nodes) {
      const box =
        (selectedParts && partsOf(runtime, node)?.boundsOf(selectedParts.parts)) ?? modelBounds(runtime, node);
      if (bounds.isEmpty(box)) continue;
      const toWorld = worldFromModel(node);
      outline(
        bounds.corners(box).map((corner) => mat4.transformPoint(toWorld, corner)),
        node.locked,
      );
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
