/** What structure from motion finds: the cameras of some photos, and the points that they share. */
import type { Quat } from '../maths/quat.ts';
import type { Size } from '../pictures/raster-image.ts';
import type { Vec3 } from '../maths/vec3.ts';

/** In the photo's pixels, with radial distortion as `Distortion` has it. */
export interface FoundLens extends Size {
  readonly fx: number;
  readonly fy: number;
  readonly cx: number;
  readonly cy: number;
  readonly radial: readonly [k1: number, k2: number];
  readonly isFisheye?: boolean;
}

export interface FoundCamera {
  /** The path of its photo. */
  readonly name: string;
  /** An index of `lenses`. */
  readonly lens: number;
  readonly position: Vec3;
  /** From the axes of `Camera` to the world's. */
  readonly rotation: Quat;
}

export interface SparseScene {
  readonly lenses: readonly FoundLens[];
  readonly cameras: readonly FoundCamera[];
  /** Three numbers for each point. */
  readonly positions: Float64Array;
  /** Red, green and blue for each point. */
  readonly colors: Uint8Array;
}

export interface SparseModel extends SparseScene {
  /** For each point, the mean distance in pixels between where it was seen and where it projects. */
  readonly errors: Float64Array;
  /** Point i has the sightings from `trackStarts[i]` up to `trackStarts[i + 1]`. */
  readonly trackStarts: Uint32Array;
  /** For each sighting, an index of `cameras`. */
  readonly sightingCameras: Uint32Array;
  /** For each sighting, x and y in its photo. */
  readonly sightingPixels: Float64Array;
}

export const meanError = ({ errors }: SparseModel): number =>
  errors.reduce((sum, error) => sum + error, 0) / errors.length;

/** Found scenes have y down. This turns one so that y is up. */
export const UPRIGHT: Quat = [1, 0, 0, 0];
