/** Where to look at a model from. Seen from outside, a room is a closed box and a landscape is hidden behind its sky. */
import { evenSample, upperMedian } from '../../geometry/maths/arrays.ts';
import type { Bounds } from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { cosine, isGround, isRoomFloor, LEAST_STRENGTH, type Floor } from './floors.ts';
import { AXES, heightsAlong, quantiles, type Patch, type Shape } from './shape.ts';

export interface Sight {
  readonly position: Vec3;
  readonly target: Vec3;
}

/** A view is judged on a picture this small, whose half height is this share of its distance. */
const [COLUMNS, ROWS, SLOPE] = [24, 16, 0.47];
/** Things nearer than this, in the shape's units, are in the way. */
const ROOMY = 0.4;
/** A capture has far surroundings if one point in fifty lies beyond this. */
const FAR = 3;
/** The share of the surface that must stand between the walls of a place. A hollow thing has none there. */
const LEAST_FURNISHING = 0.04;

/** Calls `visit` with the column, row and depth of each point that lies ahead. */
function project(
  { position, target }: Sight,
  up: Vec3,
  points: readonly Vec3[],
  visit: (column: number, row: number, depth: number) => void,
): void {
  const ahead = vec3.normalize(vec3.subtract(target, position));
  const right = vec3.normalize(vec3.cross(ahead, up));
  const down = vec3.cross(ahead, right);
  const [x, y, z] = [right, down, ahead].map((axis) => vec3.dot(position, axis));
  for (const point of points) {
    const depth = vec3.dot(point, ahead) - z;
    if (depth <= 0) continue;
    const scale = ROWS / (2 * SLOPE * depth);
    visit(COLUMNS / 2 + scale * (vec3.dot(point, right) - x), ROWS / 2 + scale * (vec3.dot(point, down) - y), depth);
  }
}

/** The view that sees the most points, spread over all of the picture, with nothing close in front. */
function bestOf(sights: readonly Sight[], shape: Shape, up: Vec3, roomy: number): Sight | undefined {
  const [points, blockers] = [evenSample(shape.points, 3000), shape.patches.map(({ at }) => at)];
  const [nearest, seen] = [new Float32Array(COLUMNS * ROWS), new Float32Array(COLUMNS * ROWS)];
  const scores = sights.map((sight) => {
    nearest.fill(Infinity);
    seen.fill(0);
    project(sight, up, blockers, (column, row, depth) => {
      const radius = (0.5 * shape.cell * ROWS) / (2 * SLOPE * depth);
      for (let y = Math.max(0, Math.round(row - radius)); y < Math.min(ROWS, row + radius - 0.5); y++)
        for (let x = Math.max(0, Math.round(column - radius)); x < Math.min(COLUMNS, column + radius - 0.5); x++)
          nearest[y * COLUMNS + x] = Math.min(nearest[y * COLUMNS + x], depth);
    });
    project(sight, up, points, (column, row, depth) => {
      if (column < 0 || column >= COLUMNS || row < 0 || row >= ROWS) return;
      const pixel = Math.floor(row) * COLUMNS + Math.floor(column);
      if (depth < 1.25 * nearest[pixel] + shape.cell) seen[pixel]++;
    });
    return seen.reduce((sum, count, pixel) => sum + Math.sqrt(count) - Math.max(0, 1 - nearest[pixel] / roomy), 0);
  });
  return sights[scores.indexOf(Math.max(...scores))];
}

/** Level directions at even steps. */
function headings(up: Vec3, count: number): Vec3[] {
  const [right, ahead] = vec3.squareTo(up);
  return Array.from({ length: count }, (_, i) => {
    const turn = (2 * Math.PI * i) / count;
    return vec3.add(vec3.scale(right, Math.cos(turn)), vec3.scale(ahead, Math.sin(turn)));
  });
}

/** Views of the middle from a little above, from about where a person walks to capture it. */
const sightsAround = (up: Vec3, radius: number): Sight[] =>
  headings(up, 24).map((level, i) => ({
    position: vec3.scale(vec3.add(level, vec3.scale(up, 0.4)), radius * (i % 2 ? 1.2 : 1.8)),
    target: [0, 0, 0],
  }));

/** Level views from near the middle of a building. Its floor also runs under its walls, so it tells nothing of where to stand. */
function sightsWithin({ up, height, rise }: Floor, metresPerUnit: number): Sight[] {
  const target = vec3.scale(up, height + Math.min(0.55 * rise, 2.5 / metresPerUnit));
  return headings(up, 16).flatMap((level) =>
    [ROOMY, 1.5 * ROOMY].map((distance) => ({ position: vec3.add(target, vec3.scale(level, distance)), target })),
  );
}

/** Views towards the middle from above spots of the floor, which are inside for certain. */
function sightsFrom({ patches, up, height, rise }: Floor): Sight[] {
  const spots = patches
    .map(({ at }) => vec3.subtract(at, vec3.scale(up, vec3.dot(at, up))))
    .filter((spot) => vec3.length(spot) > ROOMY);
  return evenSample(spots, 48).map((spot, i) => {
    const eye = Math.min(0.45 * rise, i % 2 ? 0.15 : 0.5);
    return { position: vec3.add(spot, vec3.scale(up, height + eye)), target: vec3.scale(up, height + 0.7 * eye) };
  });
}

/** The share of the patches above the floor that have others beyond them on all four sides, at their own height. */
function furnishing({ patches, cell }: Shape, { up, height, rise }: Floor): number {
  const above = patches.map(({ at }) => at).filter((at) => vec3.dot(at, up) - height > 1.5 * cell);
  const [levels, ...across] = [up, ...vec3.squareTo(up)].map((axis) => heightsAlong(above, axis));
  const isBetween = across.map((along, side) => {
    const rowOf = (i: number): number =>
      Math.floor(levels[i] / (2 * cell)) + 1024 * Math.floor(across[1 - side][i] / (2 * cell));
    const ends = new Map<number, [number, number]>();
    along.forEach((value, i) => {
      const [least, most] = ends.get(rowOf(i)) ?? [value, value];
      ends.set(rowOf(i), [Math.min(least, value), Math.max(most, value)]);
    });
    return (i: number): boolean =>
      along[i] > ends.get(rowOf(i))![0] + 3 * cell && along[i] < ends.get(rowOf(i))![1] - 3 * cell;
  });
  const inner = above.filter((_, i) => levels[i] - height < 0.5 * rise && isBetween.every((test) => test(i)));
  return inner.length / patches.length;
}

/** Whether what is tall stands round the floor, as walls and trees do. A subject on its ground is tallest in the middle. */
function isSurrounded({ patches }: Shape, floor: Floor): boolean {
  const { up, height, rise } = floor;
  const usualReach = (some: readonly Patch[]): number =>
    upperMedian(some.map(({ at }) => vec3.length(vec3.cross(at, up))));
  const tall = patches.filter(
    ({ at, normal }) => vec3.dot(at, up) > height + 0.4 * rise && !(normal && Math.abs(vec3.dot(normal, up)) > 0.9),
  );
  return usualReach(tall) > usualReach(floor.patches);
}

/**
 * Returns a view in the shape's coordinates, or undefined for a thing that is best seen whole. `isBuilding` says that
 * its true size is known to be that of one, so that it may have any roof.
 */
export function sightOfPlace(shape: Shape, floors: readonly Floor[], up: Vec3, isBuilding: boolean): Sight | undefined {
  const [half, farthest] = quantiles(
    shape.points.map((point) => Math.sqrt(vec3.dot(point, point))),
    0.5,
    0.98,
  );
  const floor = floors.find((each) => vec3.dot(each.up, up) > cosine(10) && each.strength > LEAST_STRENGTH);
  if (floor && floor.rise < 0.7 * floor.length && farthest < 2 * FAR && furnishing(shape, floor) > LEAST_FURNISHING) {
    if (isBuilding) return bestOf(sightsWithin(floor, shape.unit), shape, up, ROOMY);
    if ((isGround(floor) || isRoomFloor(floor, floors)) && isSurrounded(shape, floor))
      return bestOf(sightsFrom(floor), shape, up, ROOMY);
  }
  return farthest > FAR && !isBuilding ? bestOf(sightsAround(up, half), shape, up, half / 2) : undefined;
}

/** The level direction that the walls of a corner of a room face, so that it is not seen from behind them. */
export function openSide(floors: readonly Floor[], up: Vec3): Vec3 | undefined {
  const large = floors.filter(({ strength }) => strength > LEAST_STRENGTH);
  if (!large.some((floor) => vec3.dot(floor.up, up) > cosine(10) && isGround(floor))) return undefined;
  const walls = large.filter((wall) => Math.abs(vec3.dot(wall.up, up)) < cosine(80));
  const side = walls.reduce((sum, wall) => vec3.add(sum, vec3.scale(wall.up, wall.strength)), [0, 0, 0] as Vec3);
  return vec3.length(side) > LEAST_STRENGTH ? vec3.normalize(side) : undefined;
}

/** All of a thing but its strays. The core that framing goes by would cut the head off a figure. */
export function wholeBox({ points }: Shape): Bounds {
  const near = points.filter((point) => vec3.dot(point, point) < (FAR + 1) ** 2);
  const ranges = AXES.map((axis) => quantiles(heightsAlong(near, axis), 0.001, 0.999));
  const corner = (end: number): Vec3 => [ranges[0][end], ranges[1][end], ranges[2][end]];
  return { min: corner(0), max: corner(1) };
}
