/** Removes faces that are just a line or a point, and keeps the surface as closed as it was. */
import { FLATNESS } from '../../geometry/health/faces.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { lengthAt, setAreaNormal } from '../../geometry/meshes/normals.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { append, edgeKey, shellsOf } from './connections.ts';
import type { EditMesh } from './edit-mesh.ts';

/** A sliver with an edge shorter than this share of its longest is a needle, whose short edge is collapsed. */
const NEEDLE = 1e-4;
/** A degenerate face that can be removed in no other way loses an edge of up to this share of the mesh's size. */
const LAST_RESORT = 1e-3;
/** How many changes may be made for each sliver that there was at first. */
const PATIENCE = 20;

/** What counts as a sliver besides a degenerate face: one that is lower than `height` and has a vertex from `firstVertex` on. */
export interface Debris {
  readonly height: number;
  readonly firstVertex: number;
}

function squaredAt(p: Float32Array, indices: Uint32Array, corner: number): number {
  const a = 3 * indices[corner];
  const b = 3 * indices[nextCorner(corner)];
  return (p[a] - p[b]) ** 2 + (p[a + 1] - p[b + 1]) ** 2 + (p[a + 2] - p[b + 2]) ** 2;
}

function isSliver(mesh: EditMesh, face: number, debris?: Debris): boolean {
  const { positions: p, indices } = mesh;
  const at = 3 * face;
  const squared = Math.max(squaredAt(p, indices, at), squaredAt(p, indices, at + 1), squaredAt(p, indices, at + 2));
  const twice = 2 * mesh.areaOf(face);
  if (!(twice > FLATNESS * squared)) return true;
  if (!debris || twice * twice > debris.height ** 2 * squared) return false;
  return Math.max(indices[at], indices[at + 1], indices[at + 2]) >= debris.firstVertex;
}

export function findSlivers(mesh: EditMesh, debris?: Debris): number[] {
  const slivers: number[] = [];
  for (let face = 0; face < mesh.faceCount; face++) if (isSliver(mesh, face, debris)) slivers.push(face);
  return slivers;
}

/** Changes a few faces at a time, and knows the faces at each vertex meanwhile. */
class Surgery {
  /** The faces to look at. Each that changes is added again. */
  readonly queue: number[];
  readonly #mesh: EditMesh;
  /** Lists through the corners that each vertex had at first, and the faces that it has gained. */
  readonly #heads: Int32Array;
  readonly #nexts: Int32Array;
  readonly #gained = new Map<number, number[]>();
  /** Edges that were taken out never come back, so the work cannot go round in circles. */
  readonly #dissolved = new Set<number>();

  constructor(mesh: EditMesh, queue: number[]) {
    const { indices, vertexCount } = mesh;
    [this.#mesh, this.queue] = [mesh, queue];
    [this.#heads, this.#nexts] = [new Int32Array(vertexCount).fill(-1), new Int32Array(indices.length)];
    for (let corner = 0; corner < indices.length; corner++) {
      this.#nexts[corner] = this.#heads[indices[corner]];
      this.#heads[indices[corner]] = corner;
    }
  }

  /** A face with a vertex twice is as good as removed. */
  isGone(face: number): boolean {
    const [a, b, c] = this.#mesh.cornersOf(face);
    return a === b || b === c || c === a;
  }

  /** Moves a vertex onto another. Unless `isForced`, it refuses to turn a face over. Returns whether it was done. */
  collapse(from: number, onto: number, isForced: boolean): boolean {
    const [mesh, faces] = [this.#mesh, this.#facesAt(from)];
    const turnsOver = (face: number): boolean => {
      const corners = mesh.cornersOf(face);
      if (corners.includes(onto) || isSliver(mesh, face)) return false;
      const [a, b, c] = corners.map((vertex) => mesh.point(vertex === from ? onto : vertex));
      return vec3.dot(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)), mesh.normalOf(face)) < 0;
    };
    if (!isForced && faces.some(turnsOver)) return false;
    for (const face of faces) {
      mesh.setCorner(3 * face + mesh.cornersOf(face).indexOf(from), onto);
      this.#changed(face);
    }
    return true;
  }

  /** Splits the faces of an edge at a vertex that lies on it. The sliver that they make falls away. */
  dissolve(start: number, end: number, middle: number): boolean {
    const mesh = this.#mesh;
    const corners = this.#facesAt(start).flatMap((face) =>
      [3 * face, 3 * face + 1, 3 * face + 2].filter((corner) => {
        const [a, b] = mesh.fromCorner(corner);
        return edgeKey(a, b) === edgeKey(start, end);
      }),
    );
    if (corners.some((corner) => this.#dissolved.has(edgeKey(middle, mesh.fromCorner(corner)[2])))) return false;
    this.#dissolved.add(edgeKey(start, end));
    for (const corner of corners) {
      mesh.splitAt(corner, middle);
      this.#changed(Math.floor(corner / 3));
      this.#changed(mesh.faceCount - 1);
    }
    return true;
  }

  #changed(face: number): void {
    this.queue.push(face);
    for (const vertex of this.#mesh.cornersOf(face)) append(this.#gained, vertex, face);
  }

  #facesAt(vertex: number): number[] {
    const faces = new Set(this.#gained.get(vertex));
    for (let corner = this.#heads[vertex]; corner >= 0; corner = this.#nexts[corner]) faces.add(Math.floor(corner / 3));
    return [...faces].filter((face) => !this.isGone(face) && this.#mesh.cornersOf(face).includes(vertex));
  }
}

/** The older vertex of an edge stays where it is. */
export function removeSlivers(mesh: EditMesh, debris?: Debris): void {
  const slivers = findSlivers(mesh, debris);
  if (slivers.length === 0) return;
  const surgery = new Surgery(mesh, slivers);
  let changes = PATIENCE * (slivers.length + 10);
  for (const face of surgery.queue) {
    if (surgery.isGone(face) || !isSliver(mesh, face, debris)) continue;
    if (changes-- === 0) break;
    const lengthAt = (corner: number): number => Math.sqrt(squaredAt(mesh.positions, mesh.indices, corner));
    const [shortest, , longest] = [3 * face, 3 * face + 1, 3 * face + 2].sort((a, b) => lengthAt(a) - lengthAt(b));
    const [older, newer] = mesh
      .fromCorner(shortest)
      .slice(0, 2)
      .sort((a, b) => a - b);
    const [isDegenerate, length] = [isSliver(mesh, face), lengthAt(shortest)];
    const isNeedle = length <= Math.max(isDegenerate ? NEEDLE * lengthAt(longest) : 0, 3 * (debris?.height ?? 0));
    if (isNeedle && (surgery.collapse(newer, older, false) || surgery.collapse(older, newer, false))) continue;
    if (!isNeedle && surgery.dissolve(...mesh.fromCorner(longest))) continue;
    if (isNeedle || (isDegenerate && length < LAST_RESORT * mesh.size)) surgery.collapse(newer, older, true);
  }
  mesh.compact();
}

/** Removes the closed shells with a new vertex that are no thicker than debris, as are left where faces nearly lay on each other. */
export function removeSpecks(mesh: EditMesh, { height, firstVertex }: Debris): void {
  const [{ positions: p, indices, vertexCount }, shells, normal] = [mesh, shellsOf(mesh), new Float64Array(3)];
  const [areas, volumes, isNew] = [
    new Float64Array(vertexCount),
    new Float64Array(vertexCount),
    new Uint8Array(vertexCount),
  ];
  for (let face = 0; face < shells.length; face++) {
    const shell = shells[face];
    setAreaNormal(normal, mesh, 3 * face);
    areas[shell] += lengthAt(normal, 0) / 2;
    for (let i = 0; i < 3; i++) {
      // A shell's number is one of its vertices.
      volumes[shell] += ((p[3 * indices[3 * face] + i] - p[3 * shell + i]) * normal[i]) / 6;
      if (indices[3 * face + i] >= firstVertex) isNew[shell] = 1;
    }
  }
  mesh.removeWhere((face) => isNew[shells[face]] && Math.abs(volumes[shells[face]]) < height * areas[shells[face]]);
}
