import type { PassTime } from '../../engine/gpu/pass-timer.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

/** Another splat renderer, with a scene loaded and all that drops splats turned off. */
export interface SplatPeer {
  /** Resolves when what it draws from there is complete and sorted. */
  settleAt(camera: Camera): Promise<void>;
  /** Does all that a frame from a new place takes. It need not wait for the GPU. */
  draw(camera: Camera): Promise<void> | void;
  finished(): Promise<void> | void;
  /** Draws one more frame, and gives the GPU's time for each of its passes. */
  passTimes?(camera: Camera): Promise<PassTime[]>;
  dispose(): void;
}

/** `bundles` are .sog files. */
export type OpenPeer = (canvas: HTMLCanvasElement, bundles: readonly Blob[]) => Promise<SplatPeer>;

export const FAR = 1000;

/** A camera as OpenGL has it, which looks along -z with y up. */
export function glCamera({ worldFromView, height, fy }: Camera): { matrix: number[]; fieldOfViewDegrees: number } {
  const [x, y, z, origin] = [0, 1, 2, 3].map((index) => mat4.column(worldFromView, index));
  return {
    matrix: [...mat4.fromColumns(x, vec3.scale(y, -1), vec3.scale(z, -1), origin)],
    fieldOfViewDegrees: (Math.atan(height / 2 / fy) * 360) / Math.PI,
  };
}
