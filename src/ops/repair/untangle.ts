/** Small moves for the crossings that cutting cannot find or cannot mend: folds, and faces that lie within a rounding of each other. */
import { sequence } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { flatten, isPaired, unite } from './connections.ts';
import { faceOf, type EditMesh } from './edit-mesh.ts';
import { offsetsOf } from './offsets.ts';

/** The cosine of the angle between the normals of neighbours that are folded onto each other. */
const FOLDED = -0.999;

const cornersIn = (faces: Iterable<number>): number[] =>
  [...faces].flatMap((face) => [3 * face, 3 * face + 1, 3 * face + 2]);

/** Puts the other diagonal in the place of each edge at which two of the faces are folded. */
export function flipFolds(mesh: EditMesh, faces: ReadonlySet<number>): void {
  const [{ around }, free] = [mesh, new Set(faces)];
  for (const corner of cornersIn(faces)) {
    const [face, other] = [faceOf(corner), faceOf(around[corner])];
    if (!isPaired(around, corner) || !free.has(face) || !free.has(other)) continue;
    if (vec3.dot(mesh.normalOf(face), mesh.normalOf(other)) > FOLDED) continue;
    const [apex, across] = [mesh.fromCorner(corner)[2], mesh.fromCorner(around[corner])[2]];
    mesh.setCorner(nextCorner(corner), across);
    mesh.setCorner(nextCorner(around[corner]), apex);
    free.delete(face);
    free.delete(other);
  }
  mesh.compact();
}

/** Collapses the faces' edges that are shorter than `length`. */
export function collapseShortEdges(mesh: EditMesh, faces: ReadonlySet<number>, length: number): void {
  const parents = sequence(mesh.vertexCount);
  for (const corner of cornersIn(faces)) {
    const [a, b] = mesh.fromCorner(corner);
    if (vec3.distance(mesh.point(a), mesh.point(b)) < length) unite(parents, a, b);
  }
  mesh.replaceVertices(flatten(parents));
}

/** Moves the faces outwards, or with a negative distance inwards. */
export function shiftFaces(mesh: EditMesh, faces: ReadonlySet<number>, distance: number): void {
  const [offsets, newFromOld] = [offsetsOf(mesh, (face) => faces.has(face)), sequence(mesh.vertexCount)];
  for (const vertex of new Set(cornersIn(faces).map((corner) => mesh.indices[corner])))
    newFromOld[vertex] = mesh.addVertex(vec3.add(mesh.point(vertex), vec3.scale(vec3.at(offsets, vertex), distance)));
  mesh.replaceVertices(newFromOld);
}
