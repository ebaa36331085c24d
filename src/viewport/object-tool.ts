import * as bounds from '../geometry/bounds.ts';
import type { Camera } from '../geometry/camera.ts';
import * as mat4 from '../geometry/mat4.ts';
import type { SceneNode } from '../scene/document.ts';
import { currentScene, endGesture } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { transformNode } from '../workbench/edit-node.ts';
import { alertOnFailure } from '../workbench/jobs.ts';
import { clickAt, focusAt } from '../workbench/pick.ts';
import { Gizmo, type GizmoSubject } from './gizmo/gizmo.ts';
import { SELECTION_COLOR } from './overlays/palette.ts';
import type { Shapes } from './overlays/shapes.ts';
import type { Pointer } from './pointer-tool.ts';

/** An object that is in view, with its box in its own space. By default the one selected last, which has the gizmo. */
function selected(id = sessionStore.getState().selection.at(-1)): { node: SceneNode; box: bounds.Bounds } | undefined {
  const node = currentScene().nodes.find((each) => each.id === id);
  const box = node?.visible ? sessionStore.getState().assets[node.asset]?.bounds : undefined;
  return node && box && !bounds.isEmpty(box) ? { node, box } : undefined;
}

function selectionAsSubject(): GizmoSubject | undefined {
  const { tool: mode } = sessionStore.getState();
  const subject = selected();
  if (!subject || (mode !== 'move' && mode !== 'rotate' && mode !== 'scale')) return undefined;
  const { node, box } = subject;
  return {
    mode,
    transform: node,
    pivotInModel: bounds.center(box),
    move(transform) {
      // A key may have deleted the object in mid-drag.
      if (selected()?.node.id === node.id) transformNode(node.id, transform, { gesture: 'gizmo' });
    },
    end: endGesture,
  };
}

/** Selects objects by a click, and moves, turns and scales the selection by its gizmo. */
export class ObjectTool extends Gizmo {
  constructor() {
    super(selectionAsSubject);
  }

  override paint(shapes: Shapes, camera: Camera): void {
    for (const { node, box } of sessionStore.getState().selection.flatMap((id) => selected(id) ?? [])) {
      const corners = bounds.corners(box).map((corner) => mat4.transformPoint(worldFromModel(node), corner));
      corners.forEach((corner, index) => {
        for (const bit of [1, 2, 4]) {
          if (!(index & bit)) shapes.segment(camera, corner, corners[index | bit], 1.5, [...SELECTION_COLOR, 0.9]);
        }
      });
    }
    super.paint(shapes, camera);
  }

  click({ inFrame }: Pointer): void {
    void alertOnFailure(clickAt(...inFrame));
  }

  doubleClick({ inFrame }: Pointer): void {
    void alertOnFailure(focusAt(...inFrame));
  }
}
