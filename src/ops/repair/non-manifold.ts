/** Mends edges with more than two faces, and vertices where separate fans of faces meet. */
import { sequence } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { append, crowdedEdges, flatten, isPaired, patchAreas, patchesOf, ringOf, unite } from './connections.ts';
import { faceOf, type EditMesh } from './edit-mesh.ts';

/** A fin with more than this share of the area is a part of the design, and is only cut loose. */
const LARGEST_FIN = 0.001;
/** Faces at a smaller angle than this, in radians, lie on each other. */
const FLUSH = 1e-4;
/** How far surfaces that touch are drawn apart, in units of `rounding`. */
const CLEARANCE = 64;

/**
 * Of faces with the same three vertices, the first stays. With `cancels`, those that are wound against each other go in
 * pairs instead, which keeps a closed surface closed.
 */
export function removeRepeats(mesh: EditMesh, cancels = false): void {
  const { around, indices } = mesh;
  const apexOf = (corner: number): number => indices[nextCorner(nextCorner(corner))];
  const copies = new Map<string, number[]>();
  for (let first = 0; first < indices.length; first += 3) {
    if (around[first] === first || (isPaired(around, first) && apexOf(around[first]) !== apexOf(first))) continue;
    append(copies, String(mesh.cornersOf(first / 3).toSorted((a, b) => a - b)), first / 3);
  }
  for (const faces of copies.values()) {
    const senses = faces.map((face) => {
      const [a, b, c] = mesh.cornersOf(face);
      return Math.sign((a - b) * (b - c) * (c - a));
    });
    const kept = cancels ? senses.indexOf(Math.sign(senses.reduce((sum, sense) => sum + sense))) : 0;
    faces.forEach((face, i) => i !== kept && mesh.remove(face));
  }
  mesh.compact();
}

/** Removes inner walls and small fins: patches without which all their edges have an even number of faces. The smallest go first. */
export function removeFins(mesh: EditMesh): void {
  if (crowdedEdges(mesh).length === 0) return;
  const [{ around }, patches] = [mesh, patchesOf(mesh)];
  const areas = patchAreas(mesh, patches);
  const whole = areas.reduce((sum, area) => sum + area);
  const borders = new Map<number, number[]>();
  for (let corner = 0; corner < around.length; corner++)
    if (!isPaired(around, corner)) append(borders, patches[faceOf(corner)], corner);
  const removed = new Set<number>();
  for (const [patch, corners] of [...borders].sort(([a], [b]) => areas[a] - areas[b])) {
    const uses = corners.map(
      (corner) => ringOf(around, corner).filter((each) => !removed.has(patches[faceOf(each)])).length,
    );
    const isSurplus = uses.every((count) => count % 2 === 1) && uses.some((count) => count > 2);
    if (isSurplus && (!uses.includes(1) || areas[patch] < LARGEST_FIN * whole)) removed.add(patch);
  }
  mesh.removeWhere((face) => removed.has(patches[face]));
}

/** Pairs the faces of an edge across the narrowest wedges of solid, so that solids which touch there come apart. */
function pairsIn(mesh: EditMesh, ring: readonly number[]): [number, number][] {
  const [start, end] = mesh.fromCorner(ring[0]);
  const [x, y] = vec3.squareTo(vec3.normalize(vec3.subtract(mesh.point(end), mesh.point(start))));
  const angleOf = (corner: number): number => {
    const arm = vec3.subtract(mesh.point(mesh.fromCorner(corner)[2]), mesh.point(start));
    return Math.atan2(vec3.dot(arm, y), vec3.dot(arm, x));
  };
  const [forwards, backwards] = [start, end].map((from) => ring.filter((corner) => mesh.indices[corner] === from));
  const wedges = forwards.flatMap((a) =>
    backwards.map((b): Vec3 => [(angleOf(a) - angleOf(b) - FLUSH + 4 * Math.PI) % (2 * Math.PI), a, b]),
  );
  const free = new Set(ring);
  return wedges
    .sort(([a], [b]) => a - b)
    .flatMap(([, a, b]) => (free.has(a) && free.has(b) && free.delete(a) && free.delete(b) ? [[a, b]] : []));
}

/** By corner, the first corner of its fan: the faces at its vertex that paired edges join there. */
function fansOf(mesh: EditMesh, pairs: readonly (readonly number[])[]): Uint32Array {
  const { around, indices } = mesh;
  const parents = sequence(indices.length);
  const join = (a: number, b: number): void => {
    const isAlike = indices[a] === indices[b];
    unite(parents, a, isAlike ? b : nextCorner(b));
    unite(parents, nextCorner(a), isAlike ? nextCorner(b) : b);
  };
  for (let corner = 0; corner < around.length; corner++)
    if (around[corner] > corner && isPaired(around, corner)) join(corner, around[corner]);
  for (const [a, b] of pairs) join(a, b);
  return flatten(parents);
}

/** The corners of each fan, for each vertex that has several. */
function sharedVertices({ indices, vertexCount }: EditMesh, fans: Uint32Array): Map<number, number[][]> {
  const counts = new Uint32Array(vertexCount);
  for (let corner = 0; corner < fans.length; corner++) if (fans[corner] === corner) counts[indices[corner]]++;
  const [corners, shared] = [new Map<number, number[]>(), new Map<number, number[][]>()];
  for (let corner = 0; corner < fans.length; corner++)
    if (counts[indices[corner]] > 1) append(corners, fans[corner], corner);
  for (const [fan, own] of corners) append(shared, indices[fan], own);
  return shared;
}

/** Of a mesh without crowded edges. */
export const countPinched = (mesh: EditMesh): number => sharedVertices(mesh, fansOf(mesh, [])).size;

/** A short step into the hollow of a fan, and how pointed that is, from 0 for a flat one to 1. */
function retreatOf(mesh: EditMesh, corners: readonly number[]): { step: Vec3; sharpness: number } {
  let [sum, normal, total, shortest] = [[0, 0, 0] as Vec3, [0, 0, 0] as Vec3, 0, Infinity];
  for (const corner of corners) {
    const [own, ...others] = mesh.fromCorner(corner).map((vertex) => mesh.point(vertex));
    const [a, b] = others.map((other) => vec3.normalize(vec3.subtract(other, own)));
    const angle = Math.atan2(vec3.length(vec3.cross(a, b)), vec3.dot(a, b));
    // The integral of the unit direction over the face's angle.
    sum = vec3.add(sum, vec3.scale(vec3.normalize(vec3.add(a, b)), 2 * Math.sin(angle / 2)));
    normal = vec3.add(normal, vec3.scale(mesh.normalOf(faceOf(corner)), angle));
    total += angle;
    shortest = Math.min(shortest, ...others.map((other) => vec3.distance(other, own)));
  }
  const sharpness = vec3.length(sum) / (total || 1);
  const length = Math.max(mesh.rounding, Math.min(CLEARANCE * mesh.rounding, shortest / 5));
  return { step: vec3.scale(vec3.normalize(sharpness > 0.01 ? sum : vec3.scale(normal, -1)), length), sharpness };
}

export interface Separation {
  /** Leaves the vertices that are on no crowded edge. */
  readonly onlyEdges?: boolean;
  /** Leaves the new vertices where they are, so that welding would join them again. */
  readonly inPlace?: boolean;
}

/** Gives each fan a vertex of its own. A face that finds no partner at a crowded edge is left with an open one. */
export function separateFans(mesh: EditMesh, { onlyEdges, inPlace }: Separation = {}): void {
  const rings = crowdedEdges(mesh);
  if (onlyEdges && rings.length === 0) return;
  const onEdges = new Set(rings.flatMap(([corner]) => mesh.fromCorner(corner).slice(0, 2)));
  const pairs = rings.map((ring) => pairsIn(mesh, ring));
  for (const [vertex, fans] of sharedVertices(mesh, fansOf(mesh, pairs.flat()))) {
    if (onlyEdges && !onEdges.has(vertex)) continue;
    const retreats = fans.map((corners) => ({ corners, ...retreatOf(mesh, corners) }));
    for (const { corners, step } of retreats.sort((a, b) => a.sharpness - b.sharpness).slice(1)) {
      const own = mesh.addVertex(inPlace ? mesh.point(vertex) : vec3.add(mesh.point(vertex), step));
      for (const corner of corners) mesh.setCorner(corner, own);
    }
  }

  // Where the fans at both ends go round an edge twice, it is still shared. Each pair then gets a vertex in its middle.
  const stillShared = new Set(crowdedEdges(mesh).flat());
  const isSplit = new Set<number>();
  for (const pair of pairs.flat()) {
    if (!stillShared.has(pair[0]) || pair.some((corner) => isSplit.has(faceOf(corner)))) continue;
    const [start, end] = mesh.fromCorner(pair[0]).map((vertex) => mesh.point(vertex));
    const middle = mesh.addVertex(vec3.between(start, end, 0.5));
    const corners = pair.flatMap((corner) => {
      isSplit.add(faceOf(corner));
      mesh.splitAt(corner, middle);
      return [nextCorner(corner), 3 * mesh.faceCount - 3];
    });
    if (!inPlace) mesh.moveVertex(middle, vec3.add(mesh.point(middle), retreatOf(mesh, corners).step));
  }
}
