import type { Camera } from '../geometry/cameras/camera.ts';
import type { Shapes } from './overlays/shapes.ts';
import type { Point } from './screen.ts';

/** What a pressed pointer is doing. */
export interface Drag {
  move(to: Point, by: Point, pointer: Pointer): void;
  /** `cancelled` if a second finger or the browser took the pointer away. */
  end?(cancelled: boolean): void;
}

export interface Pointer {
  readonly at: Point;
  /** The same place in the frame's own pixels, as `pick` takes it. */
  readonly inFrame: Point;
  /** A finger, which needs larger targets. */
  readonly coarse: boolean;
  readonly shift: boolean;
  /** Control, or Command on a Mac. */
  readonly mod: boolean;
  readonly alt: boolean;
}

/** Gets the first button and the first finger before the camera does. */
export interface PointerTool {
  /** In CSS. */
  readonly cursor?: string;
  /** Adds to the overlay of the frame being shown. Call `requestFrame` when it would paint something else. */
  paint?(shapes: Shapes, camera: Camera): void;
  /** `undefined` once the pointer has left. */
  hover?(pointer: Pointer | undefined): void;
  /** Returns nothing to leave the drag to the camera; only then can the press be a click. */
  grab?(pointer: Pointer): Drag | undefined;
  click?(pointer: Pointer): void;
  doubleClick?(pointer: Pointer): void;
}
