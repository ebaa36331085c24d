import * as bounds from '../geometry/bounds.ts';
import type { Camera } from '../geometry/camera.ts';
import * as mat4 from '../geometry/mat4.ts';
import type { SceneNode } from '../scene/document.ts';
import { currentScene, endGesture } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { transformNode } from '../workbench/edit-node.ts';
import { requestFrame } from '../workbench/frames.ts';
import { alertOnFailure } from '../workbench/jobs.ts';
import { clickAt, focusAt } from '../workbench/pick.ts';
import { draggedTransform } from './gizmo/drag.ts';
import { handleAt, layOutHandles, type Handle } from './gizmo/handles.ts';
import { paintHandles } from './gizmo/paint.ts';
import { SELECTION_COLOR } from './overlays/palette.ts';
import { Shapes } from './overlays/shapes.ts';
import type { Drag, PointerTool } from './pointer-input.ts';
import type { Point } from './screen.ts';

const REACH_PX = { fine: 7, coarse: 18 };

/** Handles are laid out afresh for each frame, so they are told apart by name. */
const nameOf = (handle: Handle | undefined): string | undefined => handle && `${handle.kind} ${handle.axis}`;

/** An object that is in view, with its box in its own space. By default the one selected last, which has the gizmo. */
function selected(id = sessionStore.getState().selection.at(-1)): { node: SceneNode; box: bounds.Bounds } | undefined {
  const node = currentScene().nodes.find((each) => each.id === id);
  const box = node?.visible ? sessionStore.getState().assets[node.asset]?.bounds : undefined;
  return node && box && !bounds.isEmpty(box) ? { node, box } : undefined;
}

/** Selects objects by a click, and moves, turns and scales the selected one by its gizmo. */
export class ObjectTool implements PointerTool {
  readonly #canvas: HTMLCanvasElement;
  /** What is on the screen now: the pointer is tested against what its owner sees. */
  #shown: { camera: Camera; handles: readonly Handle[] } | undefined;
  #active: string | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  /** The selection's box and the gizmo, for the frame that is being shown. */
  paint(camera: Camera): Shapes {
    const shapes = new Shapes();
    for (const { node, box } of sessionStore.getState().selection.flatMap((id) => selected(id) ?? [])) {
      const corners = bounds.corners(box).map((corner) => mat4.transformPoint(worldFromModel(node), corner));
      corners.forEach((corner, index) => {
        for (const bit of [1, 2, 4]) {
          if (!(index & bit)) shapes.segment(camera, corner, corners[index | bit], 1.5, [...SELECTION_COLOR, 0.9]);
        }
      });
    }
    const subject = selected();
    this.#shown = undefined;
    if (!subject) return shapes;

    const pivot = mat4.transformPoint(worldFromModel(subject.node), bounds.center(subject.box));
    const handles = layOutHandles(camera, sessionStore.getState().tool, pivot, subject.node);
    paintHandles(shapes, handles, (handle) => nameOf(handle) === this.#active);
    this.#shown = { camera, handles };
    return shapes;
  }

  hover(at: Point | undefined): void {
    this.#activate(at && handleAt(this.#shown?.handles ?? [], at, REACH_PX.fine));
  }

  grab(at: Point, coarse: boolean): Drag | undefined {
    const subject = selected();
    const handle = handleAt(this.#shown?.handles ?? [], at, REACH_PX[coarse ? 'coarse' : 'fine']);
    if (!subject || !handle || !this.#shown) return undefined;
    this.#activate(handle);
    const { node, box } = subject;
    const { tool } = sessionStore.getState();
    const grab = { camera: this.#shown.camera, tool, handle, at, transform: node, pivotInModel: bounds.center(box) };
    return {
      move(to) {
        const transform = draggedTransform(grab, to);
        // A key may have deleted the object in mid-drag.
        if (transform && selected()?.node.id === node.id) transformNode(node.id, transform, { gesture: 'gizmo' });
      },
      end: () => {
        endGesture();
        if (coarse) this.#activate(undefined);
      },
    };
  }

  click(at: Point): void {
    void alertOnFailure(clickAt(...this.#inFrame(at)));
  }

  doubleClick(at: Point): void {
    void alertOnFailure(focusAt(...this.#inFrame(at)));
  }

  #inFrame([x, y]: Point): Point {
    const { width, height } = this.#canvas.getBoundingClientRect();
    return [(x * this.#canvas.width) / width, (y * this.#canvas.height) / height];
  }

  #activate(handle: Handle | undefined): void {
    if (nameOf(handle) === this.#active) return;
    this.#active = nameOf(handle);
    this.#canvas.style.cursor = handle ? 'grab' : '';
    requestFrame();
  }
}
