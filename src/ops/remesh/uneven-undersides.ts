/**
 * Finds the missing undersides that lie in no plane: a wavy hem, walls of different heights, a body with wheel arches.
 * Open edges are joined into an outline across cracks and past inner walls, the outline is spanned, and the same rays as for
 * a flat underside decide whether the span closes a body.
 */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { lookInto } from './enclosure.ts';
import { EdgeGraph } from './outlines.ts';
import { spanLoop } from './span-loop.ts';
import { TriangleTree } from './triangle-tree.ts';
import {
  LEAST_LENGTH,
  lengthOf,
  NO_UNDERSIDES,
  STEEPNESS,
  wallOf,
  type Undersides,
  type Wall,
  type WallEdge,
} from './undersides.ts';

/** As shares of the longest side: how near another surface closes an edge, and the most open edge that is searched. */
const [NEARNESS, MOST_LENGTH] = [1 / 256, 100];
/** Of an outline as it is seen from below, the share on which walls must rise steeply. The ends of a gutter have none. */
const LEAST_STEEP_SHARE = 0.9;
/** Of a span's area, the share that its shadow must have. Any less, and it is no single side of the body. */
const LEAST_FLATNESS = 0.6;
const SAMPLES = 12;

interface Outline {
  readonly points: readonly Vec3[];
  /** The way that its walls rise. */
  readonly inwards: Vec3;
  readonly feet: readonly number[];
}

/** The stretches of an edge that `isFree` holds for. */
function freeStretches(wall: Wall, step: number, isFree: (point: Vec3) => boolean): Wall[] {
  const count = Math.ceil(wall.length / step);
  const at = (i: number): Vec3 => (i === count ? wall.ends[1] : vec3.between(...wall.ends, i / count));
  const stretches: Wall[] = [];
  for (let first = 0, end = 0; end <= count; end++) {
    if (end < count && isFree(at(end + 0.5))) continue;
    if (end > first)
      stretches.push({ ...wall, ends: [at(first), at(end)], length: ((end - first) * wall.length) / count });
    first = end + 1;
  }
  return stretches;
}

function standsSteeply(walls: readonly Wall[], inwards: Vec3): boolean {
  let [steep, all] = [0, 0];
  for (const { ends, rise } of walls) {
    const along = vec3.subtract(ends[1], ends[0]);
    const seen = vec3.length(vec3.cross(along, inwards));
    const normal = vec3.normalize(vec3.cross(along, rise));
    if (vec3.dot(rise, inwards) > 0 && vec3.length(vec3.cross(normal, inwards)) > STEEPNESS) steep += seen;
    all += seen;
  }
  return steep >= LEAST_STEEP_SHARE * all;
}

function outlinesOf(walls: readonly Wall[], size: number, isOnSurface: (point: Vec3) => boolean): Outline[] {
  const graph = new EdgeGraph();
  const wallsFrom = new Map<number, Wall[]>();
  for (const wall of walls) {
    const [a, b] = wall.ends.map((end) => graph.numberOf(end));
    graph.link(a, b);
    if (!wallsFrom.get(a)?.push(wall)) wallsFrom.set(a, [wall]);
  }
  graph.joinEnds(4 * NEARNESS * size, (from, to) =>
    [0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875].every((share) => isOnSurface(vec3.between(from, to, share))),
  );
  return graph.closedPieces().flatMap((piece) => {
    const own = piece.flatMap((point) => wallsFrom.get(point) ?? []);
    if (lengthOf(own) <= LEAST_LENGTH * size) return [];
    const inwards = vec3.normalize(own.map(({ rise, length }) => vec3.scale(rise, length)).reduce(vec3.add));
    if (!(vec3.length(inwards) > 0 && standsSteeply(own, inwards))) return [];
    return {
      inwards,
      feet: own.map(({ vertex }) => vertex),
      points: graph.outlineOf(piece, inwards).map((point) => graph.points[point]),
    };
  });
}

/** Whether an outline, seen along its walls, winds round a point. */
function surrounds({ points, inwards }: Outline, point: Vec3): boolean {
  const [across, along] = vec3.squareTo(inwards);
  const flat = points.map((each) => [across, along].map((axis) => vec3.dot(axis, vec3.subtract(each, point))));
  const crossings = flat.filter(([x, y], i) => {
    const [lastX, lastY] = flat.at(i - 1)!;
    return y < 0 !== lastY < 0 && x + ((lastX - x) * y) / (y - lastY) > 0;
  });
  return crossings.length % 2 === 1;
}

/** One loop that goes round both, by way of a slit between their nearest points. */
function withHole(outer: readonly Vec3[], hole: readonly Vec3[]): Vec3[] {
  const nearest = (points: readonly Vec3[], to: Vec3): number =>
    points.reduce((best, point, i) => (vec3.distance(point, to) < vec3.distance(points[best], to) ? i : best), 0);
  const from = nearest(outer, hole[0]);
  const to = nearest(hole, outer[from]);
  return [
    ...outer.slice(0, from + 1),
    ...[...hole.slice(to), ...hole.slice(0, to + 1)].reverse(),
    ...outer.slice(from),
  ];
}

/** Three corners for each triangle of the span of an outline, if it leads into a body. */
function capOf(
  mesh: TriangleMesh,
  tree: TriangleTree,
  { points, inwards }: Outline,
  tolerance: number,
): Vec3[] | undefined {
  const corners = spanLoop(Float32Array.from(points.flat()), [...points.keys()]).map((corner) => points[corner]);
  const faces = Array.from({ length: corners.length / 3 }, (_, i) => {
    const [a, b, c] = corners.slice(3 * i, 3 * i + 3);
    const normal = vec3.scale(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)), 0.5);
    return { normal, area: vec3.length(normal), middle: vec3.scale([a, b, c].reduce(vec3.add), 1 / 3) };
  });
  const area = faces.reduce((sum, face) => sum + face.area, 0);
  const shadow = Math.abs(faces.reduce((sum, { normal }) => sum + vec3.dot(normal, inwards), 0));
  if (!(shadow > LEAST_FLATNESS * area)) return undefined;
  const samples: Vec3[] = [];
  let covered = 0;
  for (const { normal, middle } of faces) {
    covered += Math.abs(vec3.dot(normal, inwards));
    while (samples.length < SAMPLES && ((samples.length + 0.5) / SAMPLES) * shadow < covered) samples.push(middle);
  }
  return lookInto(mesh, tree, { samples, width: Math.sqrt(shadow) }, inwards, tolerance) ? corners : undefined;
}

/** `edges` are the open edges that are no cracks. `parts` numbers the connected part of each vertex. */
export function findUnevenUndersides(mesh: TriangleMesh, edges: readonly WallEdge[], parts: Uint32Array): Undersides {
  const size = bounds.longestSide(bounds.ofPositions(mesh.positions));
  const near = NEARNESS * size;
  const all = edges.map(wallOf);
  if (lengthOf(all) <= LEAST_LENGTH * size || lengthOf(all) > MOST_LENGTH * size) return NO_UNDERSIDES;
  const tree = new TriangleTree(mesh);
  const walls = all.flatMap((wall) => {
    const isOfOther = (triangle: number): boolean => parts[mesh.indices[3 * triangle]] !== parts[wall.vertex];
    return freeStretches(wall, near, (point) => tree.distance(...point, near, isOfOther) >= near);
  });
  const outlines = outlinesOf(walls, size, (point) => tree.distance(...point, near) < near);
  const isWithin = (inner: Outline, outer: Outline): boolean =>
    inner !== outer && vec3.dot(inner.inwards, outer.inwards) > STEEPNESS && surrounds(outer, inner.points[0]);
  // An outline that leads into no body, within another, is the rim of a shaft through that one.
  const caps = outlines.map((outline) => capOf(mesh, tree, outline, near / 2));
  const found = outlines.flatMap((outline, i) => {
    const shafts = outlines.filter((other, j) => !caps[j] && isWithin(other, outline));
    const points = shafts.map((shaft) => shaft.points).reduce(withHole, outline.points);
    const corners = shafts.length > 0 ? capOf(mesh, tree, { ...outline, points }, near / 2) : caps[i];
    const seams = [outline, ...shafts].flatMap((each) =>
      each.points.flatMap((point, k) => [each.points.at(k - 1)!, point]),
    );
    return corners ? { corners, seams, feet: [outline, ...shafts].flatMap(({ feet }) => feet) } : [];
  });
  return {
    count: found.length,
    feet: found.flatMap(({ feet }) => feet),
    corners: found.flatMap(({ corners }) => corners),
    seams: found.flatMap(({ seams }) => seams),
  };
}
