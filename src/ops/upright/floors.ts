/** The large planes that bound a shape. Each may be its floor, or else a wall or a ceiling. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { evenSample } from '../../geometry/maths/arrays.ts';
import { AXES, fitPlane, heightsAlong, quantiles, type Patch, type Shape } from './shape.ts';

export const cosine = (degrees: number): number => Math.cos((degrees * Math.PI) / 180);

const [ALIKE, DISTINCT] = [cosine(12), cosine(30)];
const MOST_DIRECTIONS = 4;
/** This share of a shape may lie under its floor, as reflections and pits do. */
const MOST_BELOW = 0.06;
const FEWEST_PATCHES = 12;
/** The sine of the angle by which a wall may lean. */
const WALL_LEAN = 0.3;
/** Clutter keeps this share of the height clear of the floor and the ceiling. */
const CLEARANCE = 0.12;

/** A round thing has planes of about half this `strength` on every side. */
export const LEAST_STRENGTH = 0.33;
/** A `lowShare` that shows things to stand on a floor. */
export const FURNISHED = 0.6;

export interface Floor {
  readonly up: Vec3;
  /** Along `up`. */
  readonly height: number;
  /** Its share of the shape's surface. */
  readonly area: number;
  /** The share of the shape's outline, as seen from above, that has this floor under it. */
  readonly cover: number;
  /** The share of it that has nothing overhead. The flat side of a closed thing has none. */
  readonly open: number;
  /** `cover`, plus the share of all the points that lie on it. The second tells of ground among tall things. */
  readonly strength: number;
  /** Of the clutter above it, which is all but walls, the share in the lower half. A wall has about a half. */
  readonly lowShare: number;
  /** How far the shape rises above it. */
  readonly rise: number;
  /** The shape's least and greatest extent along it. */
  readonly width: number;
  readonly length: number;
  /** The patches that it consists of. */
  readonly patches: readonly Patch[];
}

const faces = ({ normal }: Patch, direction: Vec3): boolean =>
  normal !== undefined && Math.abs(vec3.dot(normal, direction)) > ALIKE;

/** The directions that most of the flat surface faces, to either side. */
function commonNormals({ patches }: Shape): Vec3[] {
  const found: Vec3[] = [];
  let left = evenSample(
    patches.filter(({ normal }) => normal),
    600,
  );
  while (left.length >= FEWEST_PATCHES && found.length < MOST_DIRECTIONS) {
    const groups = evenSample(left, 100).map(({ normal }) => left.filter((other) => faces(other, normal!)));
    const largest = groups.reduce((a, b) => (b.length > a.length ? b : a)).map(({ normal }) => normal!);
    const sameSide = largest.map((normal) => vec3.scale(normal, Math.sign(vec3.dot(normal, largest[0]))));
    const direction = vec3.normalize(sameSide.reduce(vec3.add));
    found.push(direction);
    left = left.filter(({ normal }) => Math.abs(vec3.dot(normal!, direction)) < DISTINCT);
  }
  return found;
}

/** The fullest layer of level patches, one and a half cells thick, that has next to nothing under it. */
function lowLayer({ patches, cell }: Shape, up: Vec3): Patch[] {
  const [lowest] = quantiles(
    patches.map(({ at }) => vec3.dot(at, up)),
    MOST_BELOW,
  );
  const level = patches.filter((patch) => faces(patch, up) && vec3.dot(patch.at, up) < lowest + 1.5 * cell);
  level.sort((a, b) => vec3.dot(a.at, up) - vec3.dot(b.at, up));
  let best = [0, 0];
  for (let first = 0, end = 0; first < level.length; first++) {
    while (end < level.length && vec3.dot(level[end].at, up) < vec3.dot(level[first].at, up) + 1.5 * cell) end++;
    if (end - first > best[1] - best[0]) best = [first, end];
  }
  return level.slice(...best);
}

/** Gives the same number for points that lie above one another, in columns of this width. */
function columnKeys(up: Vec3, width: number): (point: Vec3) => number {
  const [right, ahead] = vec3.squareTo(up);
  return (point) => Math.floor(vec3.dot(point, right) / width) + 1024 * Math.floor(vec3.dot(point, ahead) / width);
}

function lowShareOf({ patches }: Shape, up: Vec3, height: number, rise: number): number {
  const levels = patches
    .filter(({ normal }) => !normal || Math.abs(vec3.dot(normal, up)) > WALL_LEAN)
    .map(({ at }) => (vec3.dot(at, up) - height) / rise)
    .filter((level) => level > CLEARANCE && level < 1 - CLEARANCE);
  // A few patches prove nothing, so the count starts with some on each side.
  const start = 0.01 * patches.length;
  return (levels.filter((level) => level < 0.5).length + start) / (levels.length + 2 * start);
}

function floorUnder(shape: Shape, guess: Vec3): Floor | undefined {
  let [up, layer] = [guess, lowLayer(shape, guess)];
  for (let round = 0; round < 2 && layer.length >= FEWEST_PATCHES; round++) {
    const { normal } = fitPlane(layer.map(({ at }) => at));
    // A narrow strip fits a plane of any tilt.
    if (Math.abs(vec3.dot(normal, guess)) < ALIKE) break;
    up = vec3.scale(normal, Math.sign(vec3.dot(normal, guess)));
    layer = lowLayer(shape, up);
  }
  if (layer.length < FEWEST_PATCHES) return undefined;
  const [all, own] = [shape.patches, layer].map((patches) => patches.map(({ at }) => at));
  const [height] = quantiles(heightsAlong(own, up), 0.5);
  const columnOf = columnKeys(up, 2 * shape.cell);
  const [right, ahead] = vec3.squareTo(up);
  const widths = Array.from({ length: 8 }, (_, i) => {
    const across = vec3.add(
      vec3.scale(right, Math.cos((i * Math.PI) / 8)),
      vec3.scale(ahead, Math.sin((i * Math.PI) / 8)),
    );
    const [low, high] = quantiles(heightsAlong(evenSample(all, 1000), across), 0.02, 0.98);
    return high - low;
  });
  const columns = new Set(own.map(columnOf));
  const roofed = new Set(all.filter((at) => vec3.dot(at, up) > height + 2 * shape.cell).map(columnOf));
  const cover = columns.size / new Set(all.map(columnOf)).size;
  const lying = heightsAlong(shape.points, up).filter((each) => Math.abs(each - height) < 0.75 * shape.cell);
  const rise = quantiles(heightsAlong(all, up), 0.98)[0] - height;
  return {
    up,
    height,
    area: layer.length / all.length,
    cover,
    open: [...columns].filter((column) => !roofed.has(column)).length / columns.size,
    strength: cover + lying.length / shape.points.length,
    lowShare: lowShareOf(shape, up, height, rise),
    rise,
    width: Math.min(...widths),
    length: Math.max(...widths),
    patches: layer,
  };
}

/** The largest first. No two face the same way. */
export function findFloors(shape: Shape): Floor[] {
  const common = commonNormals(shape);
  const others = AXES.filter((axis) => common.every((normal) => Math.abs(vec3.dot(normal, axis)) < ALIKE));
  const floors = [...common, ...others]
    .flatMap((direction) => [direction, vec3.scale(direction, -1)])
    .flatMap((direction) => floorUnder(shape, direction) ?? [])
    .sort((a, b) => b.area - a.area);
  return floors.filter(({ up }, i) => floors.slice(0, i).every((larger) => vec3.dot(larger.up, up) < DISTINCT));
}

/** Ground spreads beyond what stands on it. */
export const isGround = ({ open }: Floor): boolean => open > 0.25;

/** A room has a ceiling, and more clutter near its floor than near that. The two sides of one sheet are no room. */
export function isRoomFloor({ up, height, width, lowShare }: Floor, floors: readonly Floor[]): boolean {
  const ceiling = floors.find((other) => vec3.dot(other.up, up) < -ALIKE && other.strength > LEAST_STRENGTH);
  return lowShare > FURNISHED && ceiling !== undefined && -ceiling.height - height > 0.15 * width;
}
