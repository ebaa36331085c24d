/** A dome of far points for the sky. As splats they are trained, saved and drawn like all the others. */
import { pixelOf, type Camera } from '../cameras/camera.ts';
import { evenSample, upperMedian } from '../maths/arrays.ts';
import * as mat4 from '../maths/mat4.ts';
import { meanOf } from '../maths/similarity.ts';
import * as vec3 from '../maths/vec3.ts';
import type { RasterImage } from '../pictures/raster-image.ts';
import type { CapturePoints } from './capture.ts';

export interface Glimpse {
  readonly camera: Camera;
  /** The whole photo, in a few pixels. Those that are masked have no alpha. */
  readonly thumbnail: RasterImage;
  /** A photo with transparent parts shows a subject without its surroundings. */
  readonly hasAlpha: boolean;
}

export interface Dome {
  readonly center: vec3.Vec3;
  readonly radius: number;
}

/** Every camera is at least this many viewing distances inside the dome. */
const CLEARANCE = 12;
const MOST_GLIMPSES = 48;
/** A direction that no photo shows takes its colour from about this many that one does. */
const MOST_LENDERS = 400;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export function domeAround(cameras: readonly Camera[], distance: number): Dome {
  const places = cameras.map(({ worldFromView }) => mat4.column(worldFromView, 3));
  const center = meanOf(places);
  return { center, radius: CLEARANCE * distance + 3 * Math.max(...places.map((at) => vec3.distance(at, center))) };
}

/** The median of what the photos show towards a point. */
function colorAt(
  point: vec3.Vec3,
  glimpses: readonly (Glimpse & { viewFromWorld: mat4.Mat4 })[],
): vec3.Vec3 | undefined {
  const seen: number[][] = [[], [], []];
  for (const { camera, thumbnail, viewFromWorld } of glimpses) {
    const inView = mat4.transformPoint(viewFromWorld, point);
    const [xPx, yPx] = pixelOf(camera, inView);
    const [x, y] = [xPx / camera.width, yPx / camera.height];
    if (!(inView[2] > 0 && x >= 0 && x < 1 && y >= 0 && y < 1)) continue;
    const at = 4 * (Math.floor(y * thumbnail.height) * thumbnail.width + Math.floor(x * thumbnail.width));
    if (thumbnail.pixels[at + 3] > 0)
      seen.forEach((values, channel) => values.push(thumbnail.pixels[at + channel] / 255));
  }
  return seen[0].length > 0 ? vec3.at(seen.map(upperMedian), 0) : undefined;
}

/** Points all round the dome. There are none if no photo shows its surroundings. */
export function skyPoints(all: readonly Glimpse[], { center, radius }: Dome, count: number): CapturePoints {
  const glimpses = evenSample(all, MOST_GLIMPSES)
    .filter(({ hasAlpha }) => !hasAlpha)
    .map((glimpse) => ({ ...glimpse, viewFromWorld: mat4.invert(glimpse.camera.worldFromView) }));
  const points = Array.from({ length: count }, (_, i) => {
    const height = (2 * i + 1) / count - 1;
    const ring = Math.sqrt(1 - height ** 2);
    const direction = [ring * Math.cos(GOLDEN_ANGLE * i), height, ring * Math.sin(GOLDEN_ANGLE * i)] as const;
    const position = vec3.add(center, vec3.scale(direction, radius));
    return { direction, position, color: colorAt(position, glimpses) };
  });
  const lenders = evenSample(
    points.filter(({ color }) => color),
    MOST_LENDERS,
  );
  const borrowed = (direction: vec3.Vec3): vec3.Vec3 => {
    let [red, green, blue, total] = [0, 0, 0, 0];
    for (const { direction: other, color } of lenders) {
      const gap = 1.002 - vec3.dot(direction, other);
      const weight = 1 / (gap * gap * gap);
      red += weight * color![0];
      green += weight * color![1];
      blue += weight * color![2];
      total += weight;
    }
    return [red / total, green / total, blue / total];
  };
  const kept = lenders.length > 0 ? points : [];
  return {
    positions: Float64Array.from(kept.flatMap(({ position }) => position)),
    colors: Float32Array.from(kept.flatMap(({ direction, color }) => color ?? borrowed(direction))),
  };
}
