import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Transform } from '../../scene/document.ts';
import { lengthStepAt } from '../../scene/snapping.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { targetDistance } from '../../controls/navigation.ts';
import type { Shapes } from '../overlays/shapes.ts';
import type { Drag, Pointer, PointerTool } from '../pointer-tool.ts';
import { draggedTransform, type Steps } from './drag.ts';
import { handleAt, layOutHandles, type GizmoMode, type Handle } from './handles.ts';
import { paintHandles } from './paint.ts';

/** Whatever a gizmo moves. */
export interface GizmoSubject {
  readonly mode: GizmoMode;
  readonly transform: Transform;
  /** Where the gizmo stands, in the space that `transform` takes to the world. */
  readonly pivotInModel: Vec3;
  /** Called throughout a drag, on the subject as it was at the press, with what `transform` should become. */
  move(transform: Transform): void;
  end(): void;
}

const REACH_PX = { fine: 7, coarse: 18 };

/** Handles are laid out afresh for each frame, so they are told apart by name. */
const nameOf = (handle: Handle | undefined): string | undefined => handle && `${handle.kind} ${handle.axis}`;

export function currentSteps(workbench: Workbench): Steps {
  const { length = lengthStepAt(targetDistance(workbench.session.getState().camera)), ...rest } =
    workbench.session.getState().snapping;
  return { ...rest, length };
}

/** Moves, turns or scales whatever `subject` gives at the time. Control turns snapping on or off while it is held. */
export class Gizmo implements PointerTool {
  readonly #workbench: Workbench;
  readonly #subject: () => GizmoSubject | undefined;
  /** What is on the screen now: the pointer is tested against what its owner sees. */
  #shown: { camera: Camera; handles: readonly Handle[] } | undefined;
  #active: string | undefined;

  constructor(workbench: Workbench, subject: () => GizmoSubject | undefined) {
    this.#workbench = workbench;
    this.#subject = subject;
  }

  get cursor(): string | undefined {
    return this.#active && 'grab';
  }

  paint(shapes: Shapes, camera: Camera): void {
    const subject = this.#subject();
    this.#shown = undefined;
    if (!subject) return;
    const pivot = mat4.transformPoint(worldFromModel(subject.transform), subject.pivotInModel);
    const handles = layOutHandles(camera, subject.mode, pivot, subject.transform);
    paintHandles(shapes, handles, (handle) => nameOf(handle) === this.#active);
    this.#shown = { camera, handles };
  }

  hover(pointer: Pointer | undefined): void {
    this.#activate(pointer && handleAt(this.#shown?.handles ?? [], pointer.at, REACH_PX.fine));
  }

  grab({ at, coarse, shift }: Pointer): Drag | undefined {
    const subject = this.#subject();
    const handle = handleAt(this.#shown?.handles ?? [], at, REACH_PX[coarse ? 'coarse' : 'fine']);
    if (shift || !subject || !handle || !this.#shown) return undefined;
    this.#activate(handle);
    const { mode, transform, pivotInModel } = subject;
    const grab = { camera: this.#shown.camera, tool: mode, handle, at, transform, pivotInModel };
    return {
      move: (to, _, { mod }) => {
        const dragged = draggedTransform(
          grab,
          to,
          this.#workbench.session.getState().snapping.on === mod ? undefined : currentSteps(this.#workbench),
        );
        if (dragged) subject.move(dragged);
      },
      end: () => {
        subject.end();
        if (coarse) this.#activate(undefined);
      },
    };
  }

  #activate(handle: Handle | undefined): void {
    if (nameOf(handle) === this.#active) return;
    this.#active = nameOf(handle);
    this.#workbench.runtime.screen.present();
  }
}
