/** From edited triangles back to a model, with the parts, materials and vertex attributes of their sources. */
import { Growable } from '../../formats/bytes/growable.ts';
import { finishPrimitive } from '../../formats/mesh/primitive.ts';
import { SILENT } from '../../formats/reader.ts';
import { cornersOf } from '../../geometry/health/crossing.ts';
import { forMovedVertices } from '../../geometry/looks/material.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { vertexNormals } from '../../geometry/meshes/normals.ts';
import { transformNormals } from '../../geometry/meshes/transform-normals.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';
import { withAncestors } from '../../geometry/models/renumber-parts.ts';
import { onceForEach } from '../../geometry/work/once-for-each.ts';
import { STYLE, type EditMesh } from './edit-mesh.ts';
import type { SourceTriangles } from './source.ts';

export interface Rebuilt {
  readonly model: Model;
  readonly triangles: number;
  /** How many of those are triangles of the source, with the same corners in the same cyclic order. */
  readonly kept: number;
}

/** By face, 1 if it is just as its source was. */
function keptFaces({ merged }: SourceTriangles, mesh: EditMesh): Uint8Array {
  const [{ positions, indices, sources, styles }, kept] = [mesh, new Uint8Array(mesh.faceCount)];
  for (let face = 0; face < kept.length; face++) {
    let isSame = false;
    for (let turn = 0; turn < 3 && !isSame && styles[face] === STYLE.own; turn++) {
      isSame = true;
      for (let i = 0; i < 3 && isSame; i++) {
        const own = 3 * indices[3 * face + ((i + turn) % 3)];
        const given = 3 * merged.indices[3 * sources[face] + i];
        for (let axis = 0; axis < 3; axis++) isSame &&= positions[own + axis] === merged.positions[given + axis];
      }
    }
    kept[face] = Number(isSame);
  }
  return kept;
}

/** The weights of the corners at a point, or at about the nearest place within them. They are exact at a corner. */
function weightsAt(corners: readonly Vec3[], point: Vec3): number[] {
  const distances = corners.map((corner) => vec3.distance(corner, point));
  const nearest = distances.indexOf(Math.min(...distances));
  const normal = vec3.cross(vec3.subtract(corners[1], corners[0]), vec3.subtract(corners[2], corners[0]));
  const arms = corners.map((corner) => vec3.subtract(corner, point));
  const areas = arms.map((_, i) => Math.max(0, vec3.dot(vec3.cross(arms[(i + 1) % 3], arms[(i + 2) % 3]), normal)));
  const sum = areas[0] + areas[1] + areas[2];
  return areas.map((area, i) => (distances[nearest] > 0 && sum > 0 ? area / sum : Number(i === nearest)));
}

/** Gathers the faces that come from one placement. Its vertices keep their numbers, and new ones follow. */
class PrimitiveBuilder {
  readonly #source: SourceTriangles;
  readonly #given: Primitive;
  readonly #firstVertex: number;
  readonly #indices = new Growable(Uint32Array);
  readonly #positions = new Growable(Float32Array);
  readonly #normals: Growable<Float32Array<ArrayBuffer>> | undefined;
  /** Each set of texture coordinates, and then the colours. */
  readonly #blended: { readonly values: Growable<Float32Array<ArrayBuffer>>; readonly width: number }[];
  readonly #added = new Map<string, number>();

  constructor(source: SourceTriangles, placement: number) {
    const { primitive, modelFromPrimitive } = source.placements[placement];
    const [given, first] = [source.model.primitives[primitive], source.firstVertices[placement]];
    const copy = (values: ArrayLike<number>): Growable<Float32Array<ArrayBuffer>> => {
      const list = new Growable(Float32Array);
      list.append(values);
      return list;
    };
    [this.#source, this.#given, this.#firstVertex] = [source, given, first];
    this.#positions.append(source.merged.positions.subarray(3 * first, 3 * first + given.positions.length));
    const isTurned = !mat4.equals(modelFromPrimitive, mat4.translation(mat4.column(modelFromPrimitive, 3)));
    const normals = isTurned ? transformNormals(modelFromPrimitive, given.normals) : given.normals;
    this.#normals = normals && copy(normals);
    this.#blended = (given.uvs ?? []).map((set) => ({ values: copy(set), width: 2 }));
    if (given.colors) this.#blended.push({ values: copy(given.colors), width: 4 });
  }

  keep(triangle: number): void {
    const { indices } = this.#source.merged;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
      this.#indices.push(indices[corner] - this.#firstVertex);
  }

  add(mesh: EditMesh, face: number, smoothNormals: (mesh: EditMesh) => Float32Array): void {
    const [{ merged }, { source, style }] = [this.#source, mesh.lookOf(face)];
    const corners = cornersOf(merged, source);
    const vertices = vec3.at(merged.indices, source).map((vertex) => vertex - this.#firstVertex);
    const facing = mesh.normalOf(face);
    for (const vertex of mesh.cornersOf(face)) {
      const point = mesh.point(vertex);
      const weights = style === STYLE.cap ? [1 / 3, 1 / 3, 1 / 3] : weightsAt(corners, point);
      const blend = (values: Float32Array, width: number): number[] =>
        Array.from({ length: width }, (_, i) =>
          vertices.reduce((sum, each, at) => sum + weights[at] * values[width * each + i], 0),
        );
      const normalOf = (normals: Float32Array): Vec3 => {
        if (style !== STYLE.own) return style === STYLE.smooth ? vec3.at(smoothNormals(mesh), vertex) : facing;
        const own = vec3.normalize(vec3.at(blend(normals, 3), 0));
        return vec3.dot(own, facing) < 0 ? vec3.scale(own, -1) : own;
      };
      const normal = this.#normals && normalOf(this.#normals.values);
      const others = this.#blended.map(({ values, width }) => blend(values.values, width));
      const key = String([point, normal, others]);
      if (!this.#added.has(key)) {
        this.#added.set(key, this.#positions.length / 3);
        this.#positions.append(point);
        this.#normals?.append(normal!);
        others.forEach((values, i) => this.#blended[i].values.append(values));
      }
      this.#indices.push(this.#added.get(key)!);
    }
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
 * Puts the meshes in the place of the source's triangles. A part in which nothing changed keeps its primitives, and stays
 * an instance. The others get new ones in model space, so that no rounding opens a seam between them. `untouched` are
 * further placements to pass on.
 */
export function rebuild(
  source: SourceTriangles,
  meshes: readonly EditMesh[],
  untouched: readonly Placement[] = [],
): Rebuilt {
  const { model, placements, placementOf, origin } = source;
  const keptOf = meshes.map((mesh) => keptFaces(source, mesh));
  const [isChanged, isKept] = [new Uint8Array(model.parts.length), new Uint8Array(source.faceCount)];
  meshes.forEach(({ sources }, body) => {
    for (let face = 0; face < sources.length; face++) {
      if (keptOf[body][face]) isKept[sources[face]] = 1;
      else isChanged[placements[placementOf[sources[face]]].part] = 1;
    }
  });
  let kept = 0;
  for (let face = 0; face < isKept.length; face++) {
    if (isKept[face]) kept++;
    else isChanged[placements[placementOf[face]].part] = 1;
  }

  const builders: (PrimitiveBuilder | undefined)[] = [];
  const smoothNormals = onceForEach((mesh: EditMesh) => vertexNormals(mesh));
  meshes.forEach((mesh, body) => {
    const { sources } = mesh;
    for (let face = 0; face < sources.length; face++) {
      const placement = placementOf[sources[face]];
      if (!isChanged[placements[placement].part]) continue;
      const builder = (builders[placement] ??= new PrimitiveBuilder(source, placement));
      if (keptOf[body][face]) builder.keep(sources[face]);
      else builder.add(mesh, face, smoothNormals);
    }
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
  return {
    model: { ...model, parts, primitives, materials, placements: all, rig: undefined, variants: undefined },
    triangles: meshes.reduce((sum, { faceCount }) => sum + faceCount, 0),
    kept,
  };
}
