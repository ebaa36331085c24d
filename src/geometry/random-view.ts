import * as bounds from './bounds.ts';
import { focalLengthPx, lookAt, type Camera } from './camera.ts';
import { seededRandom } from './random.ts';
import * as vec3 from './vec3.ts';

/** In diagonals of the box: from close to a detail to well outside. */
const [NEAREST, FARTHEST] = [0.3, 1.1];

/** One of an endless seeded series of square views of what is in a box, from any side and any distance. */
export function randomView(box: bounds.Bounds, seed: number, sidePx: number): Camera {
  const random = seededRandom(seed);
  const direction = (): vec3.Vec3 => {
    const [height, angle] = [2 * random() - 1, 2 * Math.PI * random()];
    const across = Math.sqrt(1 - height * height);
    return [across * Math.cos(angle), height, across * Math.sin(angle)];
  };
  const [size, diagonal] = [bounds.size(box), vec3.length(bounds.size(box)) || 1];
  const farness = random();
  // Close views look anywhere in the box, and far ones at its middle.
  const [x, y, z] = size.map((side) => side * (random() - 0.5) * (1 - 0.8 * farness));
  const target = vec3.add(bounds.center(box), [x, y, z]);
  const position = vec3.add(target, vec3.scale(direction(), diagonal * NEAREST * (FARTHEST / NEAREST) ** farness));
  const focalPx = focalLengthPx(sidePx, 0.9);
  const lens = { width: sidePx, height: sidePx, fx: focalPx, fy: focalPx, near: 0.05 * diagonal };
  return { ...lens, worldFromView: lookAt(position, target, direction()) };
}
