/** The meaning of COLMAP's records, whether they were text or binary. */
import type { PhotoLens } from '../../geometry/captures/capture.ts';
import { fisheye624, isDistorting, type Distortion } from '../../geometry/cameras/distortion.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { quote, refuse } from '../format-error.ts';
import { panoramaLens } from './panoramas.ts';
import type { PosedPhoto } from './posed.ts';

export interface CameraModel {
  readonly name: string;
  /** Its parameters are this many focal lengths, the principal point, and `terms` of distortion. A panorama has only its size. */
  readonly focals: 0 | 1 | 2;
  readonly terms: number;
  readonly distortion: (terms: number[]) => Distortion;
}

const radial = (terms: number[]): Distortion => ({ radial: terms });
const fisheye = (terms: number[]): Distortion => ({ fisheye: true, radial: terms });

/** By COLMAP's id. */
const MODELS: readonly CameraModel[] = [
  { name: 'SIMPLE_PINHOLE', focals: 1, terms: 0, distortion: radial },
  { name: 'PINHOLE', focals: 2, terms: 0, distortion: radial },
  { name: 'SIMPLE_RADIAL', focals: 1, terms: 1, distortion: radial },
  { name: 'RADIAL', focals: 1, terms: 2, distortion: radial },
  { name: 'OPENCV', focals: 2, terms: 4, distortion: (k) => ({ radial: k.slice(0, 2), tangential: k.slice(2) }) },
  { name: 'OPENCV_FISHEYE', focals: 2, terms: 4, distortion: fisheye },
  {
    name: 'FULL_OPENCV',
    focals: 2,
    terms: 8,
    distortion: ([k1, k2, p1, p2, k3, ...divisor]) => ({ radial: [k1, k2, k3], tangential: [p1, p2], divisor }),
  },
  { name: 'FOV', focals: 2, terms: 1, distortion: ([omega]) => ({ omega }) },
  { name: 'SIMPLE_RADIAL_FISHEYE', focals: 1, terms: 1, distortion: fisheye },
  { name: 'RADIAL_FISHEYE', focals: 1, terms: 2, distortion: fisheye },
  {
    name: 'THIN_PRISM_FISHEYE',
    focals: 2,
    terms: 8,
    distortion: ([k1, k2, p1, p2, k3, k4, ...prism]) => ({ ...fisheye([k1, k2, k3, k4]), tangential: [p1, p2], prism }),
  },
  { name: 'RAD_TAN_THIN_PRISM_FISHEYE', focals: 2, terms: 12, distortion: fisheye624 },
  { name: 'SIMPLE_DIVISION', focals: 1, terms: 1, distortion: ([division]) => ({ division }) },
  { name: 'DIVISION', focals: 2, terms: 1, distortion: ([division]) => ({ division }) },
  { name: 'SIMPLE_FISHEYE', focals: 1, terms: 0, distortion: fisheye },
  { name: 'FISHEYE', focals: 2, terms: 0, distortion: fisheye },
  { name: 'EUCM', focals: 2, terms: 2, distortion: (unified) => ({ unified }) },
  { name: 'EQUIRECTANGULAR', focals: 0, terms: 0, distortion: radial },
];

export function cameraModel(idOrName: number | string): CameraModel {
  return (
    MODELS.find(({ name }, id) => idOrName === id || idOrName === name) ??
    refuse(`Tessera does not know the camera model ${quote(String(idOrName))}; run "colmap image_undistorter" first`)
  );
}

export const parameterCount = ({ focals, terms }: CameraModel): number => focals + 2 + terms;

export function lensOf(model: CameraModel, width: number, height: number, parameters: number[]): PhotoLens {
  const [x, y] = [parameters[0], parameters.at(model.focals - 1)!];
  if (![width, height, ...parameters].every(Number.isFinite) || !(Math.min(width, height, x, y) > 0)) {
    refuse('a camera has a size or a focal length that is not a number above zero');
  }
  if (model.focals === 0) return panoramaLens(width);
  const [cx, cy, ...terms] = parameters.slice(model.focals);
  const distortion = model.distortion(terms);
  const lens = { size: { width, height }, focal: { unit: 'px', x, y }, cx, cy } as const;
  return isDistorting(distortion) ? { ...lens, distortion } : lens;
}

/** `pose` takes the world to the camera: a quaternion with w first, then a translation. */
export function posedPhoto(name: string, pose: number[], lens: PhotoLens | undefined): PosedPhoto {
  const norm = Math.hypot(...pose.slice(0, 4));
  if (!pose.every(Number.isFinite) || norm === 0) refuse(`the pose of ${quote(name)} is not a rotation and a position`);
  if (!lens) refuse(`${quote(name)} was taken with a camera that the cameras file does not list`);
  const [w, x, y, z] = pose.map((value) => value / norm);
  const viewFromWorld = mat4.compose([pose[4], pose[5], pose[6]], [x, y, z, w], [1, 1, 1]);
  return { name, lens, worldFromView: mat4.invert(viewFromWorld) };
}

/** Reads the three files of one model. */
export interface ModelReader {
  cameras(blob: Blob): Promise<Map<number, PhotoLens>>;
  images(blob: Blob, lenses: ReadonlyMap<number, PhotoLens>): Promise<PosedPhoto[]>;
  points(blob: Blob, add: (position: number[], bytes: number[]) => void): Promise<void>;
}
