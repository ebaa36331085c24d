import * as bounds from '../maths/bounds.ts';
import { focalLengthPx, lookAt, type Camera } from './camera.ts';
import { seededRandom } from '../maths/random.ts';
import * as vec3 from '../maths/vec3.ts';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Square views from all directions, for a scene whose own cameras are unknown. Every second one stands outside the box
 * and sees all of it, as for an object; the others stand within it, as for a room or a street.
 */
export function surveyCameras(box: bounds.Bounds, { views, sidePx }: { views: number; sidePx: number }): Camera[] {
  if (bounds.isEmpty(box)) return [];
  const random = seededRandom(1);
  const [size, diagonal] = [bounds.size(box), vec3.length(bounds.size(box)) || 1];
  return Array.from({ length: views }, (_, view) => {
    const height = 1 - (2 * view + 1) / views;
    const [across, angle] = [Math.sqrt(1 - height * height), view * GOLDEN_ANGLE];
    const back: vec3.Vec3 = [across * Math.cos(angle), height, across * Math.sin(angle)];
    const outside = view % 2 === 0;
    const position = outside
      ? vec3.add(bounds.center(box), vec3.scale(back, diagonal))
      : vec3.add(box.min, [size[0] * random(), size[1] * random(), size[2] * random()]);
    const focalPx = focalLengthPx(sidePx, outside ? Math.PI / 3 : (2 * Math.PI) / 3.6);
    const worldFromView = lookAt(position, vec3.subtract(position, vec3.scale(back, diagonal)), [0, 1, 0]);
    return { worldFromView, width: sidePx, height: sidePx, fx: focalPx, fy: focalPx, near: 0.01 * diagonal };
  });
}
