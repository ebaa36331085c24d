/** A generated capture with known cameras: the corner of a mottled room with a ball in it, ray traced. */
import { lookAt } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { applySimilarity, fitSimilarity } from '../../geometry/maths/similarity.ts';

export interface TrueCamera {
  readonly worldFromView: mat4.Mat4;
  readonly width: number;
  readonly height: number;
  readonly focal: number;
  readonly k1: number;
  readonly isFisheye?: boolean;
}

const BALL = { centre: [1.3, 0.7, 1.3], radius: 0.7 } as const;
const LATTICE = 32;

/** On an arc in front of the corner, `turn` radians long. */
export function roomCameras(count: number, lens: Omit<TrueCamera, 'worldFromView'>, turn = 0.9): TrueCamera[] {
  return Array.from({ length: count }, (_, i) => {
    const share = i / (count - 1);
    const [angle, radius] = [Math.PI / 4 + turn * (share - 0.5), 5 + 0.5 * Math.sin(7 * share)];
    const position = [radius * Math.cos(angle), 2 + 0.5 * Math.cos(9 * share), radius * Math.sin(angle)] as const;
    return { ...lens, worldFromView: lookAt(position, [0.6 + 0.4 * share, 0.9, 0.8], [0, 1, 0]) };
  });
}

function hit(origin: vec3.Vec3, direction: vec3.Vec3): vec3.Vec3 {
  const toBall = vec3.subtract(BALL.centre, origin);
  const along = vec3.dot(toBall, direction);
  const ball = along - Math.sqrt(BALL.radius ** 2 - vec3.dot(toBall, toBall) + along * along);
  const walls = origin.map((height, axis) => -height / direction[axis]);
  return vec3.add(origin, vec3.scale(direction, Math.min(20, ...[ball, ...walls].filter((distance) => distance > 0))));
}

export const distanceFromRoom = (point: vec3.Vec3): number =>
  Math.min(...[...point, vec3.distance(point, BALL.centre) - BALL.radius].map(Math.abs));

/** Another `seed` paints another room. */
export function photographRoom({ worldFromView, width, height, focal, k1 }: TrueCamera, seed = 1): RasterImage {
  const lattice = Float32Array.from({ length: LATTICE ** 3 }, seededRandom(seed));
  const noise = (point: vec3.Vec3, frequency: number): number => {
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      let [weight, at] = [1, 0];
      for (let axis = 0; axis < 3; axis++) {
        const place = frequency * point[axis] + 0.5;
        const cell = Math.floor(place) + ((corner >> axis) & 1);
        weight *= 1 - Math.abs(place - cell);
        at = at * LATTICE + (cell & (LATTICE - 1));
      }
      sum += weight * lattice[at];
    }
    return sum - 0.5;
  };
  const [pixels, origin] = [new Uint8Array(4 * width * height), mat4.column(worldFromView, 3)];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const x = ((pixel % width) + 0.5 - width / 2) / focal;
    const y = (Math.floor(pixel / width) + 0.5 - height / 2) / focal;
    let scale = 1;
    for (let step = 0; step < 8; step++) scale = 1 / (1 + k1 * scale * scale * (x * x + y * y));
    const point = hit(origin, vec3.normalize(mat4.transformDirection(worldFromView, [scale * x, scale * y, 1])));
    const [fine, tint] = [128 + 130 * noise(point, 9.3) + 90 * noise(point, 4.1), 60 * noise(point, 1.3)];
    pixels.set(
      [fine + tint, fine, fine - tint, 255].map((value) => Math.max(0, Math.min(255, value))),
      4 * pixel,
    );
  }
  return { width, height, pixels };
}

/** After the best similarity on the positions: the largest distance from the truth, and the largest angle in degrees. */
export function poseErrors(
  found: readonly mat4.Mat4[],
  truth: readonly mat4.Mat4[],
): { distance: number; degrees: number } {
  const positionsOf = (poses: readonly mat4.Mat4[]): vec3.Vec3[] => poses.map((pose) => mat4.column(pose, 3));
  const frame = fitSimilarity(positionsOf(found), positionsOf(truth));
  const moved = (pose: mat4.Mat4, point: vec3.Vec3): vec3.Vec3 =>
    applySimilarity(frame, mat4.transformPoint(pose, point));
  const angles = found.flatMap((pose, i) =>
    [0, 1, 2].map((axis) => {
      const direction = vec3.subtract(moved(pose, mat4.column(mat4.IDENTITY, axis)), moved(pose, [0, 0, 0]));
      return (180 / Math.PI) * vec3.distance(vec3.normalize(direction), mat4.column(truth[i], axis));
    }),
  );
  const distances = found.map((pose, i) => vec3.distance(moved(pose, [0, 0, 0]), mat4.column(truth[i], 3)));
  return { distance: Math.max(...distances), degrees: Math.max(...angles) };
}
