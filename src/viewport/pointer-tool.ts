import type { PointerHandler } from '../controls/pointers.ts';
import type { Camera } from '../geometry/cameras/camera.ts';
import type { Shapes } from './overlays/shapes.ts';

export type { Drag, Pointer } from '../controls/pointers.ts';

export interface PointerTool extends PointerHandler {
  /** Adds to the overlay of the frame being shown. Call `requestFrame` when it would paint something else. */
  paint?(shapes: Shapes, camera: Camera): void;
}
