import { sequence } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { splitBodies } from '../../geometry/meshes/bodies.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { mergeBodies, type PlacedBodies } from '../health/bodies.ts';
import { EditMesh } from './edit-mesh.ts';

/** Names the group of each part. Parts of different groups are kept apart, as bodies are. */
export type GroupOf = (part: PartId) => string;

/** A placement's part, and its place among that part's placements. It is the same in every pose. */
export interface Home {
  readonly part: PartId;
  readonly ordinal: number;
}

export function homesOf(placements: readonly Placement[]): Home[] {
  const counts: number[] = [];
  return placements.map(({ part }) => ({ part, ordinal: (counts[part] = (counts[part] ?? -1) + 1) }));
}

function grouped(placements: readonly Placement[], groupOf: GroupOf): Placement[][] {
  const groups = new Map<string, Placement[]>();
  for (const each of placements)
    if (!groups.get(groupOf(each.part))?.push(each)) groups.set(groupOf(each.part), [each]);
  return [...groups.values()];
}

/** A model's triangles, numbered body by body. The `sources` of an `EditMesh` are these numbers. */
export class SourceTriangles {
  readonly model: Model;
  readonly merged: PlacedBodies;
  readonly placements: readonly Placement[];
  /** By triangle, its place in `placements`. */
  readonly placementOf: Uint32Array;
  /** By placement, its first vertex and its first triangle in `merged`. */
  readonly #firstVertices: number[] = [];
  readonly #firstFaces: number[] = [];

  constructor(model: Model, groupOf: GroupOf = () => '') {
    const bodies = splitBodies(model).flatMap((body) => grouped(body.model.placements, groupOf));
    this.model = model;
    this.merged = mergeBodies(model, bodies);
    this.placements = bodies.flat();
    this.placementOf = new Uint32Array(this.faceCount);
    let [face, vertex] = [0, 0];
    this.placements.forEach(({ primitive }, placement) => {
      const { positions, indices } = model.primitives[primitive];
      this.#firstFaces.push(face);
      this.placementOf.fill(placement, face, (face += indices.length / 3));
      this.#firstVertices.push(vertex);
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

  /** By placement. `homes` are those of the model's own placements, in their order. */
  homes(homes: readonly (Home | undefined)[] = homesOf(this.model.placements)): (Home | undefined)[] {
    const homeOf = new Map(this.model.placements.map((placement, at) => [placement, homes[at]]));
    return this.placements.map((placement) => homeOf.get(placement));
  }

  /** Gives, for a triangle of the same model in another pose, its number here, or -1. */
  facesFrom(other: SourceTriangles): (face: number) => number {
    const firstFaces = new Map(this.homes().map((home, at) => [JSON.stringify(home), this.#firstFaces[at]]));
    const starts = other.homes().map((home) => firstFaces.get(JSON.stringify(home)));
    return (face) => {
      const placement = other.placementOf[face];
      return starts[placement] === undefined ? -1 : starts[placement] + face - other.#firstFaces[placement];
    };
  }

  /** A placement's share of the merged positions. */
  positionsOf(placement: number): Float32Array {
    const end = this.#firstVertices[placement + 1] ?? Infinity;
    return this.merged.positions.subarray(3 * this.#firstVertices[placement], 3 * end);
  }

  /** A triangle's vertices as its primitive numbers them, in the order that faces outwards in model space. */
  verticesOf(face: number): Vec3 {
    const first = this.#firstVertices[this.placementOf[face]];
    return vec3.subtract(vec3.at(this.merged.indices, face), [first, first, first]);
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
