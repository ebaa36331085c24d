/** Hands the faces of edited meshes to the primitives of a glTF that they belong to. */
import * as vec3 from '../../../geometry/maths/vec3.ts';
import type { Changes } from '../changes.ts';
import type { EditMesh } from '../edit-mesh.ts';
import type { Anchor, EditedPrimitive } from './primitive.ts';

/** `primitiveOf` gives none for a placement of another file. Only the placements that are `isWritten` get their faces. */
export function fillPrimitives(
  changes: Changes,
  primitiveOf: (placement: number) => EditedPrimitive | undefined,
  isWritten: readonly boolean[],
): void {
  const { source } = changes;
  /** The vertex of a face's source triangle that lies at one of the face's own, if any does. */
  const ownVertex = (placement: number, mesh: EditMesh, face: number, vertex: number): number | undefined => {
    const [positions, point] = [source.positionsOf(placement), mesh.point(vertex)];
    return source.verticesOf(mesh.sources[face]).find((each) => vec3.distance(vec3.at(positions, each), point) === 0);
  };

  // By mesh, by vertex of a new face, and by frame.
  const anchors = new Map(changes.meshes.map((mesh) => [mesh, new Map<number, Map<string, Anchor>>()]));
  changes.forEachFace((placement, mesh, face, isKept) => {
    if (isKept || !isWritten[placement]) return;
    for (const vertex of mesh.cornersOf(face)) anchors.get(mesh)!.set(vertex, new Map());
  });
  changes.forEachFace((placement, mesh, face) => {
    for (const vertex of mesh.cornersOf(face)) {
      const known = anchors.get(mesh)!.get(vertex);
      const own = known && ownVertex(placement, mesh, face, vertex);
      const primitive = own === undefined ? undefined : primitiveOf(placement);
      if (primitive) known!.set(primitive.frameKey, { primitive, vertex: own! });
    }
  });

  changes.forEachFace((placement, mesh, face, isKept) => {
    if (!isWritten[placement]) return;
    const primitive = primitiveOf(placement)!;
    if (isKept) return primitive.keep(source.verticesOf(mesh.sources[face]));
    for (const corner of changes.newCorners(mesh, face)) {
      const known = anchors.get(mesh)!.get(corner.vertex)!;
      const anchor = known.get(primitive.frameKey);
      const vertex = primitive.add(corner, anchor, ownVertex(placement, mesh, face, corner.vertex));
      if (!anchor) known.set(primitive.frameKey, { primitive, vertex });
    }
  });
}
