/** From edited triangles back to a model, with the parts, materials and vertex attributes of their sources. */
import { Growable } from '../../formats/bytes/growable.ts';
import { finishPrimitive } from '../../formats/mesh/primitive.ts';
import { SILENT } from '../../formats/reader.ts';
import { forMovedVertices } from '../../geometry/looks/material.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { transformNormals } from '../../geometry/meshes/transform-normals.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';
import { withAncestors } from '../../geometry/models/renumber-parts.ts';
import { blendAt, facingNormal, type Changes, type NewCorner } from './changes.ts';
import type { SourceTriangles } from './source.ts';

/** Gathers the faces that come from one placement. Its vertices keep their numbers, and new ones follow. */
class PrimitiveBuilder {
  readonly #given: Primitive;
  readonly #indices = new Growable(Uint32Array);
  readonly #positions = new Growable(Float32Array);
  readonly #normals: Growable<Float32Array<ArrayBuffer>> | undefined;
  /** Each set of texture coordinates, and then the colours. */
  readonly #blended: { readonly values: Growable<Float32Array<ArrayBuffer>>; readonly width: number }[];
  readonly #added = new Map<string, number>();

  constructor(source: SourceTriangles, placement: number) {
    const { primitive, modelFromPrimitive } = source.placements[placement];
    const given = (this.#given = source.model.primitives[primitive]);
    const copy = (values: ArrayLike<number>): Growable<Float32Array<ArrayBuffer>> => {
      const list = new Growable(Float32Array);
      list.append(values);
      return list;
    };
    this.#positions.append(source.positionsOf(placement));
    const isTurned = !mat4.equals(modelFromPrimitive, mat4.translation(mat4.column(modelFromPrimitive, 3)));
    const normals = isTurned ? transformNormals(modelFromPrimitive, given.normals) : given.normals;
    this.#normals = normals && copy(normals);
    this.#blended = (given.uvs ?? []).map((set) => ({ values: copy(set), width: 2 }));
    if (given.colors) this.#blended.push({ values: copy(given.colors), width: 4 });
  }

  keep(vertices: vec3.Vec3): void {
    for (const vertex of vertices) this.#indices.push(vertex);
  }

  add(corner: NewCorner): void {
    const normal =
      this.#normals &&
      (corner.normal ?? facingNormal(vec3.at(blendAt(corner, this.#normals.values, 3), 0), corner.facing));
    const others = this.#blended.map(({ values, width }) => blendAt(corner, values.values, width));
    const key = String([corner.point, normal, others]);
    if (!this.#added.has(key)) {
      this.#added.set(key, this.#positions.length / 3);
      this.#positions.append(corner.point);
      this.#normals?.append(normal!);
      others.forEach((values, i) => this.#blended[i].values.append(values));
    }
    this.#indices.push(this.#added.get(key)!);
  }

  finish(material: number): Primitive {
    const sets = this.#blended.map(({ values }) => values.values);
    const colors = this.#given.colors && Uint8Array.from(sets.pop()!, Math.round);
    const [positions, indices, normals] = [this.#positions.values, this.#indices.values, this.#normals?.values];
    const uvs = this.#given.uvs && sets;
    return finishPrimitive(
      { kind: 'triangles', positions, indices, normals, uvs, colors, material },
      [0, 0, 0],
      SILENT,
    )!;
  }
}

/**
 * Puts the edited meshes in the place of the source's triangles. A part in which nothing changed keeps its primitives, and
 * stays an instance. The others get new ones in model space, so that no rounding opens a seam between them. `untouched`
 * are further placements to pass on.
 */
export function rebuild(changes: Changes, untouched: readonly Placement[] = []): Model {
  const { source } = changes;
  const { model, placements, origin } = source;
  const isChanged = new Uint8Array(model.parts.length);
  placements.forEach(({ part }, placement) => (isChanged[part] |= changes.isChanged[placement]));

  const builders: (PrimitiveBuilder | undefined)[] = [];
  changes.forEachFace((placement, mesh, face, isKept) => {
    if (!isChanged[placements[placement].part]) return;
    const builder = (builders[placement] ??= new PrimitiveBuilder(source, placement));
    if (isKept) builder.keep(source.verticesOf(mesh.sources[face]));
    else for (const corner of changes.newCorners(mesh, face)) builder.add(corner);
  });

  const [primitives, materials] = [[...model.primitives], [...model.materials]];
  const rebuilt = placements.flatMap((placement, at): Placement | [] => {
    const { part, primitive, modelFromPrimitive } = placement;
    if (!builders[at]) return isChanged[part] ? [] : placement;
    const { material } = primitives[primitive];
    const moved = forMovedVertices(materials[material], modelFromPrimitive);
    const made = builders[at].finish(moved === materials[material] ? material : materials.push(moved) - 1);
    return { part, primitive: primitives.push(made) - 1, modelFromPrimitive: mat4.translation(origin) };
  });
  const isReset = withAncestors(model.parts, isChanged);
  const parts = model.parts.map((part, id) => (isReset[id] ? { ...part, modelFromPart: mat4.IDENTITY } : part));
  const all = [...rebuilt, ...untouched];
  return { ...model, parts, primitives, materials, placements: all, rig: undefined, variants: undefined };
}
