import { sequence } from '../../geometry/maths/arrays.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { splitBodies } from '../../geometry/meshes/bodies.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';
import { mergeBodies, type PlacedBodies } from '../health/bodies.ts';
import { EditMesh } from './edit-mesh.ts';

/** A model's triangles, numbered as the health check has them. The `sources` of an `EditMesh` are these numbers. */
export class SourceTriangles {
  readonly model: Model;
  readonly merged: PlacedBodies;
  readonly placements: readonly Placement[];
  /** By triangle, its place in `placements`. */
  readonly placementOf: Uint32Array;
  /** By placement, its first vertex in `merged`. */
  readonly firstVertices: number[] = [];

  constructor(model: Model) {
    this.model = model;
    this.merged = mergeBodies(model);
    this.placements = splitBodies(model).flatMap((body) => body.model.placements);
    this.placementOf = new Uint32Array(this.faceCount);
    let [face, vertex] = [0, 0];
    this.placements.forEach(({ primitive }, placement) => {
      const { positions, indices } = model.primitives[primitive];
      this.placementOf.fill(placement, face, (face += indices.length / 3));
      this.firstVertices.push(vertex);
      vertex += positions.length / 3;
    });
  }

  get faceCount(): number {
    return this.merged.indices.length / 3;
  }

  /** What the positions are stored relative to, in model space. */
  get origin(): Vec3 {
    return this.merged.origin;
  }

  /** A new mesh for each body. */
  bodies(): EditMesh[] {
    const { positions, indices, vertexStarts, faceStarts } = this.merged;
    return faceStarts.slice(1).map((end, body) => {
      const [firstFace, firstVertex] = [faceStarts[body], vertexStarts[body]];
      const mesh = {
        positions: positions.subarray(3 * firstVertex, 3 * vertexStarts[body + 1]),
        indices: indices.subarray(3 * firstFace, 3 * end).map((vertex) => vertex - firstVertex),
      };
      return new EditMesh(
        mesh,
        sequence(end - firstFace).map((face) => firstFace + face),
      );
    });
  }
}
