/** The splats that a fit starts from. */
import { gather, sequence, upperMedian } from '../maths/arrays.ts';
import { rayThrough, type Camera } from '../cameras/camera.ts';
import type { CapturePoints } from './capture.ts';
import { pointSpacing } from './point-spacing.ts';
import { skyPoints, type Dome, type Glimpse } from './sky.ts';
import { clamp } from '../maths/clamp.ts';
import * as mat4 from '../maths/mat4.ts';
import { seededRandom } from '../maths/random.ts';
import { SH_DC, type SplatBlock, type SplatStream } from '../splats/splats.ts';
import { inSpans } from '../work/in-spans.ts';
import * as vec3 from '../maths/vec3.ts';

export interface SeedRecipe {
  /** The share of the budget of splats that stereo fills up with points. */
  readonly denseShare: number;
  /** Of the balls at the points. Their radius is `fill` times the gap to their neighbours, up to `largest` viewing distances. */
  readonly opacity: number;
  readonly fill: number;
  readonly largest: number;
  /** The most points of the backdrop and of the sky. */
  readonly backdrop: number;
  readonly skyPoints: number;
  readonly skyOpacity: number;
}

/** Fewer points than this say too little, and random ones are added. */
const FEW_POINTS = 100;
const RANDOM_POINTS = 50_000;
/** The dome stays so small a share of the splats that it does not count towards the scene's bounds. */
const SEEDS_PER_SKY_POINT = 50;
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
  if (total <= most) return { positions, colors };
  const count = most;
  const source = (value: number): number => 3 * Math.floor((Math.floor(value / 3) * total) / count) + (value % 3);
  return {
    positions: new Float64Array(3 * count).map((_, i) => positions[source(i)]),
    colors: new Float32Array(3 * count).map((_, i) => colors[source(i)]),
  };
}

interface Balls {
  /** A ball's radius, as a share of the gap to its neighbours. */
  readonly fill: number;
  readonly opacity: number;
  /** The largest radius. */
  readonly largest: number;
}

async function ballsAt({ positions, colors }: CapturePoints, { fill, opacity, largest }: Balls): Promise<SplatBlock> {
  const count = positions.length / 3;
  const gaps = await pointSpacing(positions);
  const [logScales, rotations, dc] = [3, 4, 3].map((width) => new Float32Array(width * count));
  await inSpans(count, undefined, (first, end) => {
    for (let i = first; i < end; i++) {
      logScales.fill(Math.log(clamp(fill * gaps[i], largest / 3000, largest)), 3 * i, 3 * i + 3);
      rotations[4 * i] = 1;
      for (let at = 3 * i; at < 3 * i + 3; at++) dc[at] = (colors[at] - 0.5) / SH_DC;
    }
  });
  return { count, positions, logScales, rotations, opacities: new Float32Array(count).fill(opacity), dc };
}

/** At most `most` of a block of seeds, to stand for the fit until it has splats to show. */
export function sampleOfSeeds(seeds: SplatBlock, most: number): SplatStream {
  const count = Math.min(most, seeds.count);
  const rows = sequence(count).map((i) => (i * seeds.count) / count);
  async function* blocks(): AsyncGenerator<SplatBlock> {
    yield {
      count,
      positions: gather(seeds.positions, 3, rows),
      logScales: gather(seeds.logScales, 3, rows),
      rotations: gather(seeds.rotations, 4, rows),
      opacities: gather(seeds.opacities, 1, rows),
      dc: gather(seeds.dc, 3, rows),
    };
  }
  return { count, shDegree: 0, blocks: blocks() };
}

export interface Sowing {
  readonly glimpses: readonly Glimpse[];
  readonly dome: Dome;
  readonly distance: number;
  readonly most: number;
  readonly recipe: SeedRecipe;
}

/**
 * Up to `most` splats: at the points that were found, behind them a thin backdrop, since plain walls give few points, and
 * the sky's dome. Without points, they are strewn around the viewing distance.
 */
export async function seedSplats(
  found: CapturePoints,
  { glimpses, dome, distance, most, recipe }: Sowing,
): Promise<SplatBlock[]> {
  const cameras = glimpses.map(({ camera }) => camera);
  const largest = recipe.largest * distance;
  const strewn = (count: number, [nearest, farthest]: readonly number[], fill: number): Promise<SplatBlock> =>
    ballsAt(randomPoints(cameras, count, nearest * distance, farthest * distance), {
      fill,
      opacity: 0.1,
      largest: 0.3 * distance,
    });
  const far = skyPoints(glimpses, dome, Math.min(recipe.skyPoints, Math.floor(most / SEEDS_PER_SKY_POINT)));
  const sky = await ballsAt(far, { fill: 0.7, opacity: recipe.skyOpacity, largest: dome.radius });
  if (found.positions.length < 3 * FEW_POINTS)
    return [await strewn(Math.min(Math.ceil(most / 2), RANDOM_POINTS), [0.4, 3], 0.5), sky];
  const behind = Math.min(recipe.backdrop, Math.ceil(most / 20));
  return [
    await ballsAt(thinned(found, most - behind - sky.count), { ...recipe, largest }),
    await strewn(behind, [1.5, 5], 1),
    sky,
  ];
}
