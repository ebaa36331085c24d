/** Closes cracks: open edges that run side by side. */
import { sequence } from '../../geometry/maths/arrays.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { BoxTree } from './box-tree.ts';
import { append, facesAt, flatten, openCorners, unite } from './connections.ts';
import { faceOf, type EditMesh } from './edit-mesh.ts';
import { boxesNear } from './searches.ts';

/** A crack is narrower than this share of the edges along it. A wider gap is a hole, however small. */
const NARROW = 0.2;
/** The cosine of the widest angle between the two sides of a crack. */
const ALONGSIDE = 0.98;
/** Each pass gives a face at most one edge's worth of new vertices. */
const PASSES = 3;

interface Border {
  /** The far ends of the open edges at each vertex that has any. */
  readonly links: Map<number, number[]>;
  /** The corners of the open edges that may be within `reach` of a vertex. */
  near(vertex: number, reach: number): number[];
}

function borderOf(mesh: EditMesh): Border {
  const [open, links] = [openCorners(mesh), new Map<number, number[]>()];
  const indices = new Uint32Array(3 * open.length);
  open.forEach((corner, i) => {
    const [a, b] = mesh.fromCorner(corner);
    indices.set([a, b, b], 3 * i);
    append(links, a, b);
    append(links, b, a);
  });
  const tree = new BoxTree({ positions: mesh.positions, indices }, mesh.rounding);
  const near: Border['near'] = (vertex, reach) => {
    const corners: number[] = [];
    tree.search(boxesNear(mesh.point(vertex), reach), (edge) => corners.push(open[edge]));
    return corners;
  };
  return { links, near };
}

const reachesOf = (mesh: EditMesh, { links }: Border, gap: number): Map<number, number> =>
  new Map(
    Array.from(links, ([vertex, ends]) => {
      const length = ends.reduce((sum, end) => sum + vec3.distance(mesh.point(vertex), mesh.point(end)), 0);
      return [vertex, Math.min(gap, (NARROW * length) / ends.length)];
    }),
  );

/** Merges the nearest first, and never two vertices of one face. */
function mergeVertices(mesh: EditMesh, gap: number): void {
  const border = borderOf(mesh);
  const reaches = reachesOf(mesh, border, gap);
  const pairs: Vec3[] = [];
  for (const [vertex, reach] of reaches) {
    for (const other of new Set(border.near(vertex, reach).flatMap((corner) => mesh.fromCorner(corner).slice(0, 2)))) {
      const distance = other > vertex ? vec3.distance(mesh.point(vertex), mesh.point(other)) : Infinity;
      if (distance <= Math.min(reach, reaches.get(other)!)) pairs.push([distance, vertex, other]);
    }
  }
  if (pairs.length === 0) return;
  const [parents, faces] = [sequence(mesh.vertexCount), facesAt(mesh, reaches.keys())];
  for (const [, a, b] of pairs.sort(([first], [second]) => first - second)) {
    const [first, second] = [findRoot(parents, a), findRoot(parents, b)];
    if (first === second || faces.get(first)!.some((face) => faces.get(second)!.includes(face))) continue;
    faces.set(Math.min(first, second), [...faces.get(first)!, ...faces.get(second)!]);
    unite(parents, first, second);
  }
  mesh.replaceVertices(flatten(parents));
}

/** Splits the open edges that a vertex of the other side lies on, as at a T-junction. Returns whether there were any. */
function splitEdges(mesh: EditMesh, gap: number): boolean {
  const border = borderOf(mesh);
  const reaches = reachesOf(mesh, border, gap);
  const splits = new Map<number, { vertex: number; share: number }[]>();
  for (const [vertex, reach] of reaches) {
    const [point, ends] = [mesh.point(vertex), border.links.get(vertex)!];
    let best: { corner: number; share: number; distance: number } | undefined;
    for (const corner of border.near(vertex, reach)) {
      const corners = mesh.fromCorner(corner);
      if (corners.includes(vertex)) continue;
      const [start, end, apex] = corners.map((each) => mesh.point(each));
      const along = vec3.subtract(end, start);
      const share = vec3.dot(vec3.subtract(point, start), along) / vec3.dot(along, along);
      const distance = vec3.distance(point, vec3.between(start, end, share));
      const height = vec3.length(vec3.cross(vec3.normalize(along), vec3.subtract(apex, start)));
      if (!(share > 0 && share < 1 && distance <= Math.min(best?.distance ?? reach, NARROW * height))) continue;
      const runsAlong = (other: number): boolean =>
        Math.abs(vec3.dot(vec3.normalize(vec3.subtract(mesh.point(other), point)), vec3.normalize(along))) > ALONGSIDE;
      if (ends.some(runsAlong)) best = { corner, share, distance };
    }
    if (best) append(splits, best.corner, { vertex, share: best.share });
  }
  const isSplit = new Set<number>();
  for (const [corner, points] of splits) {
    if (isSplit.has(faceOf(corner))) continue;
    isSplit.add(faceOf(corner));
    for (const { vertex } of points.sort((a, b) => b.share - a.share)) mesh.splitAt(corner, vertex);
  }
  return splits.size > 0;
}

/** No vertex moves further than a few times `gap`. Returns how many open edges were closed. */
export function weldCracks(mesh: EditMesh, gap: number): number {
  const before = openCorners(mesh).length;
  if (before === 0) return 0;
  mergeVertices(mesh, gap);
  for (let pass = 0; pass < PASSES && splitEdges(mesh, gap);) pass++;
  return Math.max(0, before - openCorners(mesh).length);
}
