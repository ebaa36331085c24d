/** A draft's primitives as arrays, for an operation that makes new ones of their vertices with every attribute kept. */
import type { Accessor, GLTF, TypedArray } from '@gltf-transform/core';
import { gather } from '../../../geometry/maths/arrays.ts';
import * as bounds from '../../../geometry/maths/bounds.ts';
import type { Primitive } from '../../../geometry/meshes/mesh.ts';
import { finishPrimitive } from '../../mesh/primitive.ts';
import { SILENT } from '../../reader.ts';
import { Accessors } from '../accessors.ts';
import { parseGltf } from '../parse.ts';
import { shapeReader } from '../primitives.ts';
import type { Gltf, GltfPrimitive } from '../schema.ts';
import { aligned, bytesIn, decodeDraft, isStored, separateAccessors } from './arrays.ts';
import { addView, type Draft } from './draft.ts';
import { dropUnused, indicesIn, USERS } from './indices.ts';

export const FLOAT = 5126;
const UNSIGNED_INT = 5125;

/** A primitive as a model has it. `origins` gives the number that each of its vertices has in the file. */
export type StoredPrimitive = Primitive & { readonly origins: Uint32Array };

/** `finishPrimitive`, for one that remembers where its vertices came from. */
export function withOrigins(
  shape: Omit<Parameters<typeof finishPrimitive>[0], 'material'>,
): StoredPrimitive | undefined {
  let origins: Uint32Array = new Uint32Array(0);
  const primitive = finishPrimitive({ ...shape, material: 0 }, [0, 0, 0], SILENT, (kept) => (origins = kept));
  return primitive && { ...primitive, origins };
}

export class DraftMeshes {
  readonly draft: Draft;
  /** The file as it was when this was made. */
  readonly gltf: Gltf;
  readonly accessors: Accessors;
  readonly #decoded: readonly Accessor[];
  /** The accessors and the buffer views that were in use when this was made. */
  readonly #usedAtFirst: readonly [accessors: number[], views: number[]];
  readonly #readShape: ReturnType<typeof shapeReader>;

  private constructor(draft: Draft, decoded: readonly Accessor[]) {
    this.draft = draft;
    this.#decoded = decoded;
    this.gltf = parseGltf(draft.json);
    this.accessors = new Accessors(decoded);
    this.#usedAtFirst = [indicesIn(USERS.accessors(draft.json)), indicesIn(USERS.bufferViews(draft.json))];
    this.#readShape = shapeReader(this.accessors);
  }

  static async of(draft: Draft): Promise<DraftMeshes> {
    return new DraftMeshes(draft, await decodeDraft(draft));
  }

  /** Without any morph. Returns undefined if it draws nothing. */
  read(primitive: GltfPrimitive): StoredPrimitive | undefined {
    return 'POSITION' in primitive.attributes ? withOrigins(this.#readShape(primitive, [])) : undefined;
  }

  /** The values of some vertices, in the type in which the accessor stores them. */
  gather(accessor: number, vertices: Uint32Array): TypedArray {
    const all = this.#decoded[accessor];
    return gather(all.getArray() as Float32Array<ArrayBuffer>, all.getElementSize(), vertices);
  }

  /** Adds an accessor of `count` vertices that is described as `like` is. */
  addVertices(like: Omit<GLTF.IAccessor, 'count'>, values: TypedArray, count: number): number {
    const { type, componentType, normalized, name, extras } = like;
    const { bytes, stride } = aligned(bytesIn(values), count);
    const box = like.min && type === 'VEC3' ? bounds.ofPositions(values as Float32Array) : undefined;
    const bufferView = addView(this.draft, bytes, bytes.length === values.byteLength ? undefined : stride);
    const [min, max] = box ? [[...box.min], [...box.max]] : [];
    return (
      this.draft.json.accessors!.push({ type, componentType, normalized, name, extras, count, bufferView, min, max }) -
      1
    );
  }

  addIndices(indices: Uint32Array<ArrayBuffer>): number {
    const bufferView = addView(this.draft, bytesIn(indices));
    return (
      this.draft.json.accessors!.push({
        type: 'SCALAR',
        componentType: UNSIGNED_INT,
        count: indices.length,
        bufferView,
      }) - 1
    );
  }

  /** A primitive like `from`, with these triangles and only their vertices, in all its attributes and morphs. */
  withTriangles(
    from: GLTF.IMeshPrimitive,
    indices: Uint32Array<ArrayBuffer>,
    origins: Uint32Array,
  ): GLTF.IMeshPrimitive {
    const kept = (holder: Record<string, number>): Record<string, number> =>
      Object.fromEntries(
        Object.entries(holder).map(([name, index]) => [
          name,
          this.addVertices(this.draft.json.accessors![index], this.gather(index, origins), origins.length),
        ]),
      );
    return {
      ...structuredClone(from),
      mode: undefined,
      indices: this.addIndices(indices),
      attributes: kept(from.attributes),
      targets: from.targets?.map(kept),
    };
  }

  /** Drops the accessors that nothing uses any more, and frees the views that they shared with others. */
  dropReplaced(): void {
    this.#separateUsed();
    dropUnused(this.draft.json, 'accessors');
  }

  /** As `dropReplaced`, but it leaves empty items in their places, for a file whose extensions may hold unknown indices. */
  blankReplaced(): void {
    const [{ json, data }, [accessors, views], used] = [this.draft, this.#usedAtFirst, this.#separateUsed()];
    for (const index of accessors)
      if (!used.has(index)) json.accessors![index] = { type: 'SCALAR', componentType: FLOAT, count: 1 };
    const usedViews = new Set(indicesIn(USERS.bufferViews(json)));
    for (const index of views)
      if (!usedViews.has(index)) data.set((json.bufferViews![index] = { buffer: 0, byteLength: 4 }), new Uint8Array(4));
  }

  /** Gives a view of its own to each of the old accessors that are still used. Returns all that are used. */
  #separateUsed(): Set<number> {
    const used = new Set(indicesIn(USERS.accessors(this.draft.json)));
    const isOld = (accessor: GLTF.IAccessor, index: number): boolean =>
      index < this.#decoded.length && used.has(index) && isStored(accessor);
    separateAccessors(this.draft, this.#decoded, isOld);
    return used;
  }
}
