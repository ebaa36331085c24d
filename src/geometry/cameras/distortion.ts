/** Lens distortion, as OpenCV and COLMAP model it. It acts on tangents: x/z and y/z in view space. */
import { principalPoint, type Camera } from './camera.ts';

export interface Distortion {
  /** The radius is first replaced by the angle from the axis. */
  readonly fisheye?: boolean;
  /** The coefficients of r², r⁴ and so on in the factor that scales the radius, and in its divisor. */
  readonly radial?: readonly number[];
  readonly divisor?: readonly number[];
  readonly tangential?: readonly number[];
  readonly prism?: readonly number[];
  /** The angle of Devernay and Faugeras's field-of-view model. */
  readonly omega?: number;
}

type Point = [x: number, y: number];

/** A pinhole cannot show much more than this tangent usefully: 120 degrees across. */
const WIDEST_TANGENT = Math.tan(Math.PI / 3);
const BORDER_SAMPLES = 32;

export const isDistorting = ({ fisheye, omega, ...terms }: Distortion): boolean =>
  Boolean(fisheye || omega) || Object.values(terms).some((values) => values?.some((value) => value !== 0));

const polynomial = (terms: readonly number[], square: number): number =>
  1 + terms.reduceRight((sum, term) => (sum + term) * square, 0);

export function distort(distortion: Distortion, tangent: Point): Point {
  const { fisheye, omega, radial = [], divisor = [], tangential: [p1, p2] = [0, 0], prism = [0, 0] } = distortion;
  const radius = Math.hypot(...tangent);
  const bent = omega ? Math.atan(2 * radius * Math.tan(omega / 2)) / omega : fisheye ? Math.atan(radius) : radius;
  const [x, y] = tangent.map((value) => (value * bent) / (radius || 1));
  const square = bent * bent;
  const scale = polynomial(radial, square) / polynomial(divisor, square);
  return [
    scale * x + 2 * p1 * x * y + p2 * (square + 2 * x * x) + prism[0] * square,
    scale * y + 2 * p2 * x * y + p1 * (square + 2 * y * y) + prism[1] * square,
  ];
}

/** Where a place in the picture of `ideal`, zoomed, lies in the photo. Both go from 0 to 1. */
export function placeInPhoto(ideal: Camera, distortion: Distortion, zoom: number, [u, v]: Point): Point {
  const { width, height, fx, fy } = ideal;
  const [cx, cy] = principalPoint(ideal);
  const [x, y] = distort(distortion, [(u * width - cx) / (zoom * fx), (v * height - cy) / (zoom * fy)]);
  return [(fx * x + cx) / width, (fy * y + cy) / height];
}

/** The least zoom at which the undistorted picture has no pixel outside the photo. */
export function zoomToFill(ideal: Camera, distortion: Distortion): number {
  const steps = Array.from({ length: BORDER_SAMPLES + 1 }, (_, i) => i / BORDER_SAMPLES);
  const border = steps.flatMap((t) =>
    [0, 1].flatMap((edge): Point[] => [
      [t, edge],
      [edge, t],
    ]),
  );
  const widest = Math.max(ideal.width / ideal.fx, ideal.height / ideal.fy) / (2 * WIDEST_TANGENT);
  // Zooming out from well inside also stops where a polynomial turns back on itself, beyond what was calibrated.
  let [zoom, reach] = [4, 0];
  for (let step = 1.1; step > 1.0005;) {
    const places = border.map((place) => placeInPhoto(ideal, distortion, zoom / step, place));
    const spread = Math.hypot(places[0][0] - places.at(-1)![0], places[0][1] - places.at(-1)![1]);
    const fits = places.flat().every((share) => share >= 0 && share <= 1) && spread > reach && zoom / step >= widest;
    if (fits) [zoom, reach] = [zoom / step, spread];
    else step = Math.sqrt(step);
  }
  return zoom;
}
