/** A dome of far points for the sky. As splats they are trained, saved and drawn like all the others. */
import { pixelOf, type Camera } from '../cameras/camera.ts';
import { upperMedian } from '../maths/arrays.ts';
import * as mat4 from '../maths/mat4.ts';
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

/** Every camera is at least this many viewing distances inside the dome. */
const CLEARANCE = 12;
const MOST_GLIMPSES = 64;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Of `count` points all round, those that a photo looks towards, in the median of the colours that are seen there. */
export function skyPoints(all: readonly Glimpse[], distance: number, count: number): CapturePoints {
  const places = all.map(({ camera }) => mat4.column(camera.worldFromView, 3));
  const middle = vec3.scale(places.reduce(vec3.add), 1 / places.length);
  const radius = CLEARANCE * distance + 3 * Math.max(...places.map((place) => vec3.distance(place, middle)));
  const glimpses = all
    .filter(({ hasAlpha }, i) => !hasAlpha && i % Math.ceil(all.length / MOST_GLIMPSES) === 0)
    .map((glimpse) => ({ ...glimpse, viewFromWorld: mat4.invert(glimpse.camera.worldFromView) }));
  const [positions, colors]: number[][] = [[], []];
  for (let i = 0; i < count; i++) {
    const height = (2 * i + 1) / count - 1;
    const ring = Math.sqrt(1 - height ** 2);
    const direction = [ring * Math.cos(GOLDEN_ANGLE * i), height, ring * Math.sin(GOLDEN_ANGLE * i)] as const;
    const point = vec3.add(middle, vec3.scale(direction, radius));
    const seen: number[][] = [[], [], []];
    for (const { camera, thumbnail, viewFromWorld } of glimpses) {
      const inView = mat4.transformPoint(viewFromWorld, point);
      if (inView[2] <= 0) continue;
      const [xPx, yPx] = pixelOf(camera, inView);
      const [x, y] = [xPx / camera.width, yPx / camera.height];
      if (!(x >= 0 && x < 1 && y >= 0 && y < 1)) continue;
      const at = 4 * (Math.floor(y * thumbnail.height) * thumbnail.width + Math.floor(x * thumbnail.width));
      if (thumbnail.pixels[at + 3] > 127)
        seen.forEach((values, channel) => values.push(thumbnail.pixels[at + channel]));
    }
    if (seen[0].length === 0) continue;
    positions.push(...point);
    colors.push(...seen.map((values) => upperMedian(values) / 255));
  }
  return { positions: Float64Array.from(positions), colors: Float32Array.from(colors) };
}
