/** Lens distortion, as OpenCV and COLMAP model it. It acts on tangents: x/z and y/z in view space. */
import { principalPoint, type Camera } from './camera.ts';

export interface Distortion {
  /** The radius is first replaced by the angle from the axis. */
  readonly fisheye?: boolean;
  /** The coefficients of r², r⁴ and so on in the factor that scales the radius, and in its divisor. */
  readonly radial?: readonly number[];
  readonly divisor?: readonly number[];
  readonly tangential?: readonly number[];
  /** The coefficients of r² in x and in y, and then those of r⁴. */
  readonly prism?: readonly number[];
  /** The tangential and prism terms act on the point that the radial ones have moved. */
  readonly isChained?: boolean;
  /** The coefficient of Fitzgibbon's division model. */
  readonly division?: number;
  /** Alpha and beta of the extended unified model (Khomutenko and others 2016). */
  readonly unified?: readonly number[];
  /** The angle of Devernay and Faugeras's field-of-view model. */
  readonly omega?: number;
}

type Point = [x: number, y: number];

/** A pinhole cannot show much more than this tangent usefully: 120 degrees across. */
const WIDEST_TANGENT = Math.tan(Math.PI / 3);
const BORDER_SAMPLES = 32;

export const isDistorting = (distortion: Distortion): boolean => Object.values(distortion).flat().some(Boolean);

/** The lens of Project Aria, from six radial terms, two tangential ones, and a prism's two in x and two in y. */
export const fisheye624 = (terms: readonly number[]): Distortion => ({
  fisheye: true,
  isChained: true,
  radial: terms.slice(0, 6),
  tangential: [terms[7], terms[6]],
  prism: [terms[8], terms[10], terms[9], terms[11]],
});

const polynomial = (terms: readonly number[], square: number): number =>
  1 + terms.reduceRight((sum, term) => (sum + term) * square, 0);

/** What the kind of lens makes of a radius, before any polynomial. It is NaN for a ray that the lens cannot show. */
function bend({ fisheye, omega, division, unified: [alpha, beta] = [] }: Distortion, radius: number): number {
  if (omega) return Math.atan(2 * radius * Math.tan(omega / 2)) / omega;
  if (division) return (2 * radius) / (1 + Math.sqrt(1 - 4 * division * radius * radius));
  if (alpha) return radius / (alpha * Math.sqrt(beta * radius * radius + 1) + 1 - alpha);
  return fisheye ? Math.atan(radius) : radius;
}

export function distort(distortion: Distortion, tangent: Point): Point {
  const { radial = [], divisor = [], tangential: [p1, p2] = [0, 0], prism = [], isChained } = distortion;
  const radius = Math.hypot(...tangent);
  const bent = bend(distortion, radius);
  const scale = polynomial(radial, bent * bent) / polynomial(divisor, bent * bent);
  const [before, after] = isChained ? [scale, 1] : [1, scale];
  const [x, y] = tangent.map((value) => (before * value * bent) / (radius || 1));
  const square = x * x + y * y;
  const [prismX, prismY] = [0, 1].map((axis) => square * ((prism[axis] ?? 0) + square * (prism[2 + axis] ?? 0)));
  return [
    after * x + 2 * p1 * x * y + p2 * (square + 2 * x * x) + prismX,
    after * y + 2 * p2 * x * y + p1 * (square + 2 * y * y) + prismY,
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
