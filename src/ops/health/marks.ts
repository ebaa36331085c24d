import type { FaultMarks } from '../../geometry/meshes/faults.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { faceOf, type Edges } from './edges.ts';

/** Segments, and triangles, drawn for one kind of fault. The counts have no such limit. */
export const MAX_MARKS = 1_000_000;

/** The positions of the vertices of each item. */
function gather(
  positions: Float32Array,
  items: readonly number[],
  perItem: number,
  vertexOf: (item: number, i: number) => number,
): Float32Array<ArrayBuffer> {
  const gathered = new Float32Array(3 * perItem * Math.min(items.length, MAX_MARKS));
  for (let slot = 0; 3 * slot < gathered.length; slot++) {
    const vertex = vertexOf(items[Math.floor(slot / perItem)], slot % perItem);
    for (let axis = 0; axis < 3; axis++) gathered[3 * slot + axis] = positions[3 * vertex + axis];
  }
  return gathered;
}

export function markVertices({ positions }: TriangleMesh, vertices: readonly number[]): FaultMarks {
  return { segments: gather(positions, vertices, 2, (vertex) => vertex), triangles: new Float32Array() };
}

/** The edges that start at these corners. */
export function markEdges({ positions, indices }: TriangleMesh, corners: readonly number[]): FaultMarks {
  const segments = gather(positions, corners, 2, (corner, end) => indices[end ? nextCorner(corner) : corner]);
  return { segments, triangles: new Float32Array() };
}

/** Fills the chosen faces and outlines their regions, which keeps one that is smaller than a pixel in view. */
export function markFaces(mesh: TriangleMesh, edges: Edges, chosen: Uint8Array): FaultMarks {
  const faces: number[] = [];
  chosen.forEach((isChosen, face) => isChosen && faces.push(face));
  const outline = edges.where((edge) => {
    let sides = 0;
    for (let i = edges.starts[edge]; i < edges.starts[edge + 1]; i++) sides += chosen[faceOf(edges.uses[i])];
    return sides === 1;
  });
  const triangles = gather(mesh.positions, faces, 3, (face, i) => mesh.indices[3 * face + i]);
  return { ...markEdges(mesh, outline), triangles };
}

/** Up to this many pieces may well be smaller than a pixel each, and still be too few to see together. */
const FEW_PIECES = 200;

/** Fills loose triangles, and puts a dot on each if they are few. */
export function markPieces(triangles: Float32Array<ArrayBuffer>): FaultMarks {
  const pieces = triangles.length / 9;
  const segments = new Float32Array(pieces <= FEW_PIECES ? 6 * pieces : 0).map((_, i) => {
    const at = 9 * Math.floor(i / 6) + (i % 3);
    return (triangles[at] + triangles[at + 3] + triangles[at + 6]) / 3;
  });
  return { segments, triangles };
}
