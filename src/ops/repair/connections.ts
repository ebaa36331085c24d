/** How the faces of an `EditMesh` hang together. */
import { sequence } from '../../geometry/maths/arrays.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { faceOf, type EditMesh } from './edit-mesh.ts';

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** A key for an ordered pair of vertices or faces. */
export const pairKey = (a: number, b: number): number => a * 2 ** 26 + b;
export const edgeKey = (a: number, b: number): number => pairKey(Math.min(a, b), Math.max(a, b));

export function unite(parents: Uint32Array, a: number, b: number): void {
  const first = findRoot(parents, a);
  const second = findRoot(parents, b);
  parents[Math.max(first, second)] = Math.min(first, second);
}

/** Points each element straight at its root, which is the least of its set. */
export function flatten(parents: Uint32Array): Uint32Array {
  for (let i = 0; i < parents.length; i++) parents[i] = findRoot(parents, i);
  return parents;
}

/** Whether the edge at a corner has just two faces. */
export const isPaired = (around: Uint32Array, corner: number): boolean =>
  around[corner] !== corner && around[around[corner]] === corner;

export function openCorners({ around }: EditMesh): number[] {
  const open: number[] = [];
  for (let corner = 0; corner < around.length; corner++) if (around[corner] === corner) open.push(corner);
  return open;
}

/** The corners at which the edge of this one starts, in each of its faces. */
export function ringOf(around: Uint32Array, first: number): number[] {
  const ring = [first];
  for (let corner = around[first]; corner !== first; corner = around[corner]) ring.push(corner);
  return ring;
}

/** The ring of each edge that has more than two faces. */
export function crowdedEdges({ around }: EditMesh): number[][] {
  const [rings, seen] = [[] as number[][], new Set<number>()];
  for (let corner = 0; corner < around.length; corner++) {
    if (around[around[corner]] === corner || seen.has(corner)) continue;
    rings.push(ringOf(around, corner));
    for (const each of rings.at(-1)!) seen.add(each);
  }
  return rings;
}

/** By face, the first face of its patch: a set of faces joined by edges that have just two. */
export function patchesOf({ around, faceCount }: EditMesh): Uint32Array {
  const parents = sequence(faceCount);
  for (let corner = 0; corner < around.length; corner++)
    if (around[corner] > corner && around[around[corner]] === corner)
      unite(parents, faceOf(corner), faceOf(around[corner]));
  return flatten(parents);
}

/** By face, a number for its shell: a set of faces joined by vertices. */
export function shellsOf({ indices, vertexCount, faceCount }: EditMesh): Uint32Array {
  const parents = sequence(vertexCount);
  for (let corner = 0; corner < indices.length; corner++) unite(parents, indices[corner], indices[nextCorner(corner)]);
  return sequence(faceCount).map((face) => findRoot(parents, indices[3 * face]));
}

/** The area of each patch, at its first face. */
export function patchAreas(mesh: EditMesh, patches: Uint32Array): Float64Array {
  const areas = new Float64Array(patches.length);
  for (let face = 0; face < patches.length; face++) areas[patches[face]] += mesh.areaOf(face);
  return areas;
}

/** The faces at each of these vertices. */
export function facesAt({ indices, vertexCount }: EditMesh, vertices: Iterable<number>): Map<number, number[]> {
  const [isMeant, faces] = [new Uint8Array(vertexCount), new Map<number, number[]>()];
  for (const vertex of vertices) isMeant[vertex] = 1;
  for (let corner = 0; corner < indices.length; corner++)
    if (isMeant[indices[corner]]) append(faces, indices[corner], faceOf(corner));
  return faces;
}
