import { upperMedian } from '../maths/arrays.ts';
import { focalLengthPx, lookAt, type Camera } from './camera.ts';
import { seededRandom } from '../maths/random.ts';
import * as vec3 from '../maths/vec3.ts';

export interface RandomViews {
  /** The usual distance from a camera to what it sees. */
  readonly distance: number;
  viewAt(seed: number): Camera;
}

/** In units of a point's distance from the middle plus the usual such distance. */
const [NEAREST, FARTHEST] = [0.7, 2.2];
const FIELD_OF_VIEW_RADIANS = 0.9;

/**
 * An endless seeded series of square views of a scene, from any side. Each looks towards one of a sample of its points,
 * from the further the more outlying that is. A dense subject is so seen from close by, however wide its surroundings.
 */
export function randomViews(positions: ArrayLike<number>, sidePx: number): RandomViews {
  const points = Array.from({ length: positions.length / 3 }, (_, i) => vec3.at(positions, i));
  const [x, y, z] = [0, 1, 2].map((axis) => upperMedian(points.map((point) => point[axis])));
  const middle: vec3.Vec3 = [x, y, z];
  const radius = upperMedian(points.map((point) => vec3.distance(point, middle))) || 1;
  const focalPx = focalLengthPx(sidePx, FIELD_OF_VIEW_RADIANS);
  const lens = { width: sidePx, height: sidePx, fx: focalPx, fy: focalPx, near: 0.2 * radius };
  const viewAt = (seed: number): Camera => {
    const random = seededRandom(seed);
    const direction = (): vec3.Vec3 => {
      const [height, angle] = [2 * random() - 1, 2 * Math.PI * random()];
      const across = Math.sqrt(1 - height * height);
      return [across * Math.cos(angle), height, across * Math.sin(angle)];
    };
    const offset = vec3.subtract(points[Math.floor(random() * points.length)], middle);
    const target = vec3.add(middle, vec3.scale(offset, random()));
    const away = (vec3.length(offset) + radius) * NEAREST * (FARTHEST / NEAREST) ** random();
    return { ...lens, worldFromView: lookAt(vec3.add(target, vec3.scale(direction(), away)), target, direction()) };
  };
  return { distance: 2 * radius, viewAt };
}
