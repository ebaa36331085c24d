import { focalLengthPx, TRAINER_NEAR, type Camera } from '../cameras/camera.ts';
import { zoomToFill, type Distortion } from '../cameras/distortion.ts';
import type { Mat4 } from '../maths/mat4.ts';
import type { Size } from '../pictures/raster-image.ts';

/** A real camera's lens. Lengths are in pixels of `size`, or without one, of the photo itself. */
export interface PhotoLens {
  readonly size?: Size;
  /** The focal lengths, or the angles that the photo spans. With one alone, pixels are square. */
  readonly focal: { readonly unit: 'px' | 'radians'; readonly x: number; readonly y?: number };
  readonly cx?: number;
  readonly cy?: number;
  readonly distortion?: Distortion;
  /** If the file is an equirectangular panorama: which way this pinhole looks in it. The other fields are the pinhole's. */
  readonly panoramaFromView?: Mat4;
}

export interface Photo {
  /** Its path as the poses name it. */
  readonly name: string;
  readonly blob: Blob;
  /** In the axes of `Camera`. */
  readonly worldFromView: Mat4;
  readonly lens: PhotoLens;
  /** A picture of any size. Where it is black or transparent, the photo is ignored. */
  readonly mask?: Blob;
  /** Whether the capture itself keeps this photo out of training. */
  readonly isTest?: boolean;
  /** How much light the camera took in, by its Exif data: seconds times ISO, over the square of the f-number. */
  readonly exposure?: number;
}

export interface CapturePoints {
  readonly positions: Float64Array;
  /** Red, green and blue, from 0 to 1 in display space. */
  readonly colors: Float32Array;
}

/** Posed photos of one scene. */
export interface Capture {
  readonly name: string;
  /** In order of name. */
  readonly photos: readonly Photo[];
  /** What structure from motion found. There may be none. */
  readonly points: CapturePoints;
  readonly warnings: readonly string[];
}

/** The lens without its distortion, for a photo whose file has the size `stored` and which is used at `used`. */
export function idealCamera({ worldFromView, lens }: Photo, stored: Size, used: Size): Camera {
  const { width, height } = lens.size ?? stored;
  const inPx = (value: number, side: number): number => (lens.focal.unit === 'px' ? value : focalLengthPx(side, value));
  const fx = inPx(lens.focal.x, width);
  const fy = lens.focal.y === undefined ? fx : inPx(lens.focal.y, height);
  const [across, down] = [used.width / width, used.height / height];
  const [cx, cy] = [across * (lens.cx ?? width / 2), down * (lens.cy ?? height / 2)];
  return { worldFromView, ...used, fx: across * fx, fy: down * fy, cx, cy, near: TRAINER_NEAR };
}

/** The widest pinhole whose every pixel the photo holds. */
export function pinholeWithin(ideal: Camera, distortion: Distortion): Camera {
  const zoom = zoomToFill(ideal, distortion);
  return { ...ideal, fx: zoom * ideal.fx, fy: zoom * ideal.fy };
}
