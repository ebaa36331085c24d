/** The splats that a fit starts from. */
import { sequence, upperMedian } from '../maths/arrays.ts';
import { rayThrough, type Camera } from '../cameras/camera.ts';
import type { CapturePoints } from './capture.ts';
import { skyPoints, type Glimpse } from './sky.ts';
import * as mat4 from '../maths/mat4.ts';
import { seededRandom } from '../maths/random.ts';
import { SH_DC, type SplatBlock } from '../splats/splats.ts';
import * as vec3 from '../maths/vec3.ts';

export interface SeedRecipe {
  readonly denseShare: number;
  readonly skyPoints: number;
  readonly skyOpacity: number;
  readonly opacity: number;
  readonly fill: number;
}

/** Fewer points than this say too little, and random ones are added. */
const FEW_POINTS = 100;
const RANDOM_POINTS = 50_000;
const BACKDROP_POINTS = 2000;
const LEAF_POINTS = 24;
const NEIGHBOURS = 3;
const DISTANCE_SAMPLES = 4096;

/** How far along its axis each camera is from the point nearest to all the axes, if they converge. */
function convergenceDepths(poses: readonly mat4.Mat4[]): number[] {
  const across = (pose: mat4.Mat4, v: vec3.Vec3): vec3.Vec3 =>
    vec3.subtract(v, vec3.scale(mat4.column(pose, 2), vec3.dot(v, mat4.column(pose, 2))));
  const sum = (of: (pose: mat4.Mat4) => vec3.Vec3): vec3.Vec3 =>
    poses.reduce<vec3.Vec3>(
      (total, pose) => vec3.add(total, vec3.scale(across(pose, of(pose)), 1 / poses.length)),
      [0, 0, 0],
    );
  const [x, y, z] = [0, 1, 2].map((axis) => sum(() => mat4.column(mat4.IDENTITY, axis)));
  const system = mat4.fromColumns(x, y, z, [0, 0, 0]);
  if (mat4.determinant(system) < 1e-3) return [];
  const focus = mat4.transformPoint(
    mat4.invert(system),
    sum((pose) => mat4.column(pose, 3)),
  );
  return poses.map((pose) => vec3.dot(vec3.subtract(focus, mat4.column(pose, 3)), mat4.column(pose, 2)));
}

/** The usual distance from a camera to what it sees. Step sizes follow it, so a capture's unit does not matter. */
export function viewingDistance(poses: readonly mat4.Mat4[], { positions }: CapturePoints): number {
  const random = seededRandom(1);
  const count = positions.length / 3;
  const depths: number[] = [];
  for (let sample = 0; sample < DISTANCE_SAMPLES && count >= FEW_POINTS; sample++) {
    const pose = poses[sample % poses.length];
    const offset = vec3.subtract(vec3.at(positions, Math.floor(random() * count)), mat4.column(pose, 3));
    const depth = vec3.dot(offset, mat4.column(pose, 2));
    if (depth > 0.8 * vec3.length(offset)) depths.push(depth);
  }
  const converging = upperMedian(convergenceDepths(poses));
  const baseline = Math.max(...poses.map((pose) => vec3.distance(mat4.column(pose, 3), mat4.column(poses[0], 3))));
  if (depths.length > 0) return upperMedian(depths);
  return converging > 0 ? converging : 2 * baseline || 1;
}

/** The root mean square distance from each point to its nearest few, looked for within a leaf of a k-d tree. */
export function pointSpacing(positions: Float64Array): Float32Array {
  const spacing = new Float32Array(positions.length / 3);
  const squareBetween = (a: number, b: number): number =>
    (positions[3 * a] - positions[3 * b]) ** 2 +
    (positions[3 * a + 1] - positions[3 * b + 1]) ** 2 +
    (positions[3 * a + 2] - positions[3 * b + 2]) ** 2;
  const squares = new Float64Array(LEAF_POINTS);
  const visit = (points: Uint32Array): void => {
    if (points.length <= LEAF_POINTS) {
      for (const point of points) {
        points.forEach((other, i) => (squares[i] = squareBetween(point, other)));
        const nearest = squares
          .subarray(0, points.length)
          .sort()
          .subarray(1, NEIGHBOURS + 1);
        spacing[point] = Math.sqrt(nearest.reduce((sum, square) => sum + square, 0) / (nearest.length || 1));
      }
      return;
    }
    const stride = Math.ceil(points.length / 32);
    const [{ axis, middle }] = [0, 1, 2]
      .map((axis) => {
        const sample = Float64Array.from(
          { length: points.length / stride },
          (_, i) => positions[3 * points[i * stride] + axis],
        ).sort();
        const at = (share: number): number => sample[Math.floor(share * sample.length)];
        return { axis, middle: at(0.5), spread: at(0.85) - at(0.15) };
      })
      .sort((a, b) => b.spread - a.spread);
    let below = 0;
    points.forEach((point, i) => {
      if (positions[3 * point + axis] < middle) [points[i], points[below++]] = [points[below], point];
    });
    const cut = below > points.length / 16 ? below : points.length >> 1;
    visit(points.subarray(0, cut));
    visit(points.subarray(cut));
  };
  visit(sequence(spacing.length));
  return spacing;
}

/** Grey points in what the cameras see, between two depths. */
function randomPoints(cameras: readonly Camera[], count: number, nearest: number, farthest: number): CapturePoints {
  const random = seededRandom(2);
  const positions = new Float64Array(3 * count);
  for (let i = 0; i < count; i++) {
    const camera = cameras[i % cameras.length];
    const { origin, direction } = rayThrough(camera, random() * camera.width, random() * camera.height);
    const depth = nearest * (farthest / nearest) ** ((random() + random()) / 2);
    positions.set(vec3.add(origin, vec3.scale(direction, depth)), 3 * i);
  }
  return { positions, colors: new Float32Array(3 * count).fill(0.5) };
}

function thinned({ positions, colors }: CapturePoints, most: number): CapturePoints {
  const total = positions.length / 3;
  const count = Math.min(most, total);
  const source = (value: number): number => 3 * Math.floor((Math.floor(value / 3) * total) / count) + (value % 3);
  return {
    positions: new Float64Array(3 * count).map((_, i) => positions[source(i)]),
    colors: new Float32Array(3 * count).map((_, i) => colors[source(i)]),
  };
}

/** A faint ball at each point, whose radius is `fill` times the gap to its neighbours. */
function ballsAt({ positions, colors }: CapturePoints, fill: number, distance: number, opacity: number): SplatBlock {
  const count = positions.length / 3;
  const logScales = pointSpacing(positions).map((gap) =>
    Math.log(Math.max(1e-4 * distance, Math.min(0.3 * distance, fill * gap))),
  );
  return {
    count,
    positions,
    logScales: new Float32Array(3 * count).map((_, i) => logScales[Math.floor(i / 3)]),
    rotations: new Float32Array(4 * count).map((_, i) => Number(i % 4 === 0)),
    opacities: new Float32Array(count).fill(opacity),
    dc: colors.map((color) => (color - 0.5) / SH_DC),
  };
}

/**
 * Up to `most` splats: at the points that were found, and behind them a thin backdrop, since walls and skies give few
 * points, and the sky's dome. Without points, they are strewn around the viewing distance.
 */
export function seedSplats(
  found: CapturePoints,
  glimpses: readonly Glimpse[],
  distance: number,
  most: number,
  recipe: SeedRecipe,
): SplatBlock[] {
  const cameras = glimpses.map(({ camera }) => camera);
  const strewn = (count: number, [nearest, farthest]: readonly number[], fill: number): SplatBlock =>
    ballsAt(randomPoints(cameras, count, nearest * distance, farthest * distance), fill, distance, recipe.opacity);
  const dome = skyPoints(glimpses, distance, Math.min(recipe.skyPoints, Math.floor(most / 10)));
  const sky = ballsAt(dome, 0.7, 100 * distance, recipe.skyOpacity);
  if (found.positions.length < 3 * FEW_POINTS)
    return [strewn(Math.min(Math.ceil(most / 2), RANDOM_POINTS), [0.4, 3], 0.5), sky];
  const behind = Math.min(BACKDROP_POINTS, Math.ceil(most / 20));
  return [
    ballsAt(thinned(found, most - behind - sky.count), recipe.fill, distance, recipe.opacity),
    strewn(behind, [1.5, 5], 1),
    sky,
  ];
}
