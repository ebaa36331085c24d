/** The vertex attributes of one primitive of a glTF, as lists to which vertices can be added. */
import type { GLTF, TypedArray } from '@gltf-transform/core';
import { Growable } from '../../../formats/bytes/growable.ts';
import { FLOAT, type DraftMeshes } from '../../../formats/gltf/draft/meshes.ts';
import { gather } from '../../../geometry/maths/arrays.ts';
import * as mat4 from '../../../geometry/maths/mat4.ts';
import * as vec3 from '../../../geometry/maths/vec3.ts';
import { blendAt, type NewCorner } from '../changes.ts';

/** Names, classes and other numbers that stand for something, between which there is nothing. */
const LABEL = /(ID|INDEX|CLASS|CLASSIFICATION|LABEL)(_\d+)?$/i;

/** One attribute, or one attribute of a morph target. */
export class Column {
  readonly width: number;
  /** How it will be stored. */
  readonly like: GLTF.IAccessor;
  /** It is in the units in which it is stored, so a normalised byte runs up to 255. */
  readonly list = new Growable(Float32Array);
  readonly #isLabel: boolean;
  readonly #store: (values: Float32Array) => TypedArray;

  /** Shapes are kept as floats, since a new point need not lie on the grid of a quantised file. */
  constructor(meshes: DraftMeshes, name: string, accessor: number, vertices: Uint32Array, isTarget: boolean) {
    const given = meshes.draft.json.accessors![accessor];
    const isFloat = isTarget || /^(POSITION|NORMAL|TANGENT)$/.test(name) || given.componentType === FLOAT;
    this.width = meshes.accessors.width(accessor);
    const stored = isFloat
      ? gather(meshes.accessors.floats(accessor, this.width), this.width, vertices)
      : meshes.gather(accessor, vertices);
    this.list.append(stored);
    const bounded = name === 'POSITION' ? { ...given, min: [] } : given;
    this.like = isFloat ? { ...bounded, componentType: FLOAT, normalized: undefined } : given;
    this.#isLabel = !isTarget && name.startsWith('_') && (LABEL.test(name) || !(isFloat || given.normalized));
    const Stored = stored.constructor as Uint8ArrayConstructor;
    this.#store = (values) => (isFloat ? values : new Stored(values.map(Math.round))) as TypedArray;
  }

  at(vertex: number): number[] {
    return Array.from(this.list.values.subarray(this.width * vertex, this.width * (vertex + 1)));
  }

  /** A label is taken from the nearest of the three vertices. */
  blend(corner: NewCorner): number[] {
    return this.#isLabel ? this.at(nearestVertex(corner)) : blendAt(corner, this.list.values, this.width);
  }

  /** Replaces the first three numbers of each vertex. */
  map(change: (vector: vec3.Vec3, vertex: number) => vec3.Vec3): void {
    const { values } = this.list;
    for (let at = 0; at < values.length; at += this.width)
      values.set(change([values[at], values[at + 1], values[at + 2]], at / this.width), at);
  }

  /** Adds an accessor with these vertices to the file. */
  write(meshes: DraftMeshes, vertices: Uint32Array): number {
    return meshes.addVertices(this.like, this.#store(gather(this.list.values, this.width, vertices)), vertices.length);
  }
}

export const nearestVertex = ({ vertices, weights }: NewCorner): number =>
  vertices[weights.indexOf(Math.max(...weights))];

/** By attribute name. */
export type Columns = Readonly<Partial<Record<string, Column>>>;

export const columnsIn = (columns: Columns): [string, Column][] => Object.entries(columns) as [string, Column][];

/** The transform for normals that goes with one for points. */
export function forNormals(transform: mat4.Mat4): mat4.Mat4 {
  const inverse = mat4.invert(transform);
  const row = (i: number): vec3.Vec3 => [inverse[i], inverse[i + 4], inverse[i + 8]];
  return mat4.fromColumns(row(0), row(1), row(2), [0, 0, 0]);
}

/** Puts normals, tangents and the morphs of all three through a transform. The positions are left to the caller. */
export function transformDirections(attributes: Columns, targets: readonly Columns[], transform: mat4.Mat4): void {
  for (const { POSITION } of targets) POSITION?.map((shift) => mat4.transformDirection(transform, shift));
  for (const [name, matrix] of Object.entries({ NORMAL: forNormals(transform), TANGENT: transform })) {
    const lengths: number[] = [];
    attributes[name]?.map((given, vertex) => {
      const moved = mat4.transformDirection(matrix, given);
      lengths[vertex] = vec3.length(moved);
      return vec3.normalize(moved);
    });
    for (const target of targets)
      target[name]?.map((shift, vertex) =>
        vec3.scale(mat4.transformDirection(matrix, shift), 1 / (lengths[vertex] || 1)),
      );
  }
  const tangents = mat4.determinant(transform) < 0 ? attributes.TANGENT?.list.values : undefined;
  for (let at = 3; tangents && at < tangents.length; at += 4) tangents[at] *= -1;
}
