import type { GLTF } from '@gltf-transform/core';
import { gather } from '../../../geometry/maths/arrays.ts';
import { decodeDraft, isStored, separateAccessors } from './arrays.ts';
import type { Draft } from './draft.ts';

/** Gives each of these indexed primitives accessors with only the vertices that it uses, if it leaves any unused. */
export async function compactVertices(draft: Draft, primitives: readonly GLTF.IMeshPrimitive[]): Promise<void> {
  const accessors = draft.json.accessors!;
  const [decoded, firstAdded] = [await decodeDraft(draft, false), accessors.length];
  const replaced = (index: number, array: Float32Array<ArrayBuffer>): number => {
    decoded.push(decoded[index].clone().setArray(array));
    return accessors.push({ ...accessors[index] }) - 1;
  };
  const valuesOf = (index: number): Float32Array<ArrayBuffer> => decoded[index].getArray() as Float32Array<ArrayBuffer>;
  for (const primitive of primitives) {
    if (!isStored(accessors[primitive.indices!])) continue;
    const corners = valuesOf(primitive.indices!);
    const used = Uint32Array.from(new Set(corners)).sort();
    if (used.length === accessors[primitive.attributes.POSITION].count) continue;
    const places = new Map(Array.from(used, (vertex, place) => [vertex, place]));
    primitive.indices = replaced(
      primitive.indices!,
      corners.map((vertex) => places.get(vertex)!),
    );
    for (const holder of [primitive.attributes, ...(primitive.targets ?? [])]) {
      for (const [name, index] of Object.entries(holder))
        holder[name] = replaced(index, gather(valuesOf(index), decoded[index].getElementSize(), used));
    }
  }
  separateAccessors(draft, decoded, (_, index) => index >= firstAdded);
}
