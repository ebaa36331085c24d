/**
 * Finds where a model has no underside, also if its walls are separate patches or meet inner walls there, so that no
 * single rim goes round the opening. Open edges show the plane, the model's outline in that plane shows the openings, and
 * rays tell an opening into a body from one into a recess or past a sheet.
 */
import * as bounds from '../../geometry/maths/bounds.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { lookInto } from './enclosure.ts';
import { PlaneRaster, type Opening } from './plane-raster.ts';
import { TriangleTree } from './triangle-tree.ts';

/** An open edge, with the third corner of its triangle. */
export interface WallEdge {
  readonly ends: readonly [Vec3, Vec3];
  readonly apex: Vec3;
  /** The number of one of its ends. */
  readonly vertex: number;
}

/** The body lies on the side that `inwards` points to. */
interface Plane {
  readonly inwards: Vec3;
  /** The product of its points with `inwards`. */
  readonly level: number;
}

export interface Undersides {
  /** Three for each triangle. */
  readonly corners: readonly Vec3[];
  /** Pairs of points: the outlines beside which these triangles stop just short of the walls. */
  readonly seams: readonly Vec3[];
  /** One end of each open edge that stands on them. */
  readonly feet: readonly number[];
  readonly count: number;
}

export const NO_UNDERSIDES: Undersides = { corners: [], seams: [], feet: [], count: 0 };

/** As a share of the longest side: how far an edge may be from the plane. */
const TOLERANCE = 1 / 512;
/** Likewise, how long the edges of an underside must be together. */
export const LEAST_LENGTH = 0.25;
/** The sine of the least angle at which a wall rises from its underside. A shallow dish stays a sheet. */
export const STEEPNESS = 0.85;
/** Of an opening's outline, the share that must be open edges. */
const LEAST_OPEN_SHARE = 0.25;
const [MAX_PLANES, TRIALS, TRIAL_EDGES] = [6, 200, 400];

export interface Wall extends WallEdge {
  readonly length: number;
  /** The unit vector from the edge into its triangle. */
  readonly rise: Vec3;
}

export function wallOf(edge: WallEdge): Wall {
  const { ends, apex } = edge;
  const along = vec3.subtract(ends[1], ends[0]);
  const rise = vec3.normalize(vec3.cross(vec3.cross(along, vec3.subtract(apex, ends[0])), along));
  return { ...edge, rise, length: vec3.length(along) };
}

export const lengthOf = (walls: readonly Wall[]): number => walls.reduce((sum, { length }) => sum + length, 0);
const heightOf = ({ inwards, level }: Plane, point: Vec3): number => vec3.dot(inwards, point) - level;

const standsOn = ({ ends, rise }: Wall, plane: Plane, tolerance: number): boolean =>
  vec3.dot(rise, plane.inwards) > STEEPNESS &&
  Math.abs(heightOf(plane, ends[0])) < tolerance &&
  Math.abs(heightOf(plane, ends[1])) < tolerance;

/** By random trials: the plane through some of the edges on which the greatest length of them stands. */
function bestPlane(walls: readonly Wall[], tolerance: number, random: () => number): Plane | undefined {
  const total = lengthOf(walls);
  let covered = 0;
  // An edge comes up in proportion to its length, so counting these measures length.
  const spread = walls.flatMap((wall) => {
    const before = Math.round(covered);
    covered += (TRIAL_EDGES * wall.length) / total;
    return Array<Wall>(Math.round(covered) - before).fill(wall);
  });
  const pick = (): Wall => spread[Math.floor(random() * spread.length)];
  let [best, most] = [undefined as Plane | undefined, 0];
  for (let trial = 0; trial < TRIALS; trial++) {
    const { ends, rise } = pick();
    // Two edges are likelier to share a plane than three, but a short edge fixes it badly.
    const others = [trial % 2 === 0 ? ends[1] : pick().ends[1], vec3.between(...pick().ends, 0.5)];
    const [first, second] = others.map((other) => vec3.subtract(other, ends[0]));
    const normal = vec3.normalize(vec3.cross(first, second));
    if (Math.abs(vec3.dot(normal, rise)) < STEEPNESS) continue;
    const inwards = vec3.scale(normal, Math.sign(vec3.dot(normal, rise)));
    const plane = { inwards, level: vec3.dot(inwards, ends[0]) };
    let count = 0;
    for (const wall of spread) count += Number(standsOn(wall, plane, tolerance));
    if (count > most) [best, most] = [plane, count];
  }
  return best;
}

/** Where the triangles pass through a plane, as pairs of points. */
function sectionOf({ positions, indices }: TriangleMesh, plane: Plane, level: number): [Vec3, Vec3][] {
  const heights = new Float64Array(positions.length / 3).map((_, i) => heightOf(plane, vec3.at(positions, i)) - level);
  const segments: [Vec3, Vec3][] = [];
  for (let i = 0; i < indices.length; i += 3) {
    const below =
      Number(heights[indices[i]] < 0) + Number(heights[indices[i + 1]] < 0) + Number(heights[indices[i + 2]] < 0);
    if (below === 0 || below === 3) continue;
    const [start, end] = [0, 1, 2].flatMap((corner) => {
      const [a, b] = [indices[i + corner], indices[i + ((corner + 1) % 3)]];
      if (heights[a] < 0 === heights[b] < 0) return [];
      return [vec3.between(vec3.at(positions, a), vec3.at(positions, b), heights[a] / (heights[a] - heights[b]))];
    });
    segments.push([start, end]);
  }
  return segments;
}

/** `edges` are the open edges that are no cracks and have no cap. */
export function findUndersides(mesh: TriangleMesh, edges: readonly WallEdge[]): Undersides {
  const box = bounds.ofPositions(mesh.positions);
  const size = bounds.longestSide(box);
  const tolerance = TOLERANCE * size;
  const isLongEnough = (walls: readonly Wall[]): boolean => lengthOf(walls) > LEAST_LENGTH * size;
  const random = seededRandom(1);
  const found = { corners: [] as Vec3[], seams: [] as Vec3[], feet: [] as number[], count: 0 };
  let tree: TriangleTree | undefined;
  for (let left = edges.map(wallOf), planes = 0; planes < MAX_PLANES && isLongEnough(left); planes++) {
    const plane = bestPlane(left, tolerance, random);
    const standing = plane ? left.filter((edge) => standsOn(edge, plane, tolerance)) : [];
    if (!plane || !isLongEnough(standing)) break;
    left = left.filter((edge) => !standsOn(edge, plane, tolerance));

    const raster = new PlaneRaster(vec3.scale(plane.inwards, plane.level), plane.inwards, box);
    const outline = sectionOf(mesh, plane, tolerance);
    for (const ends of outline) raster.drawWall(ends, false);
    for (const { ends } of standing) raster.drawWall(ends, true);
    const leadsIntoBody = (opening: Opening): boolean =>
      opening.openShare >= LEAST_OPEN_SHARE &&
      lookInto(mesh, (tree ??= new TriangleTree(mesh)), opening, plane.inwards, tolerance);
    const openings = raster.openings().filter(leadsIntoBody);
    if (openings.length === 0) continue;
    found.count += openings.length;
    found.feet = found.feet.concat(standing.map(({ vertex }) => vertex));
    found.corners = found.corners.concat(raster.triangles(openings));
    found.seams = found.seams.concat(
      outline.flat().map((point) => vec3.subtract(point, vec3.scale(plane.inwards, tolerance))),
    );
  }
  // They must not change the box, which sets the grid.
  const within = (point: Vec3): Vec3 => bounds.nearestWithin(box, point);
  return { ...found, corners: found.corners.map(within), seams: found.seams.map(within) };
}
