/** A draft's accessors as arrays, and arrays as its accessors. */
import type { Accessor, GLTF, TypedArray } from '@gltf-transform/core';
import { readBytes, type Bytes } from '../../bytes/read.ts';
import { decodeAccessors } from '../decode.ts';
import { parseGltf } from '../parse.ts';
import { addView, layOut, type Draft } from './draft.ts';
import { primitivesOf, vertexAccessorsOf } from './indices.ts';

/** In the order of the JSON's. With `withDraco` false, those that lie in Draco's data stay unread. */
export async function decodeDraft(draft: Draft, withDraco = true): Promise<Accessor[]> {
  const binary = await readBytes(layOut(draft));
  const { asset, bufferViews, accessors, meshes } = draft.json;
  const gltf = parseGltf({ asset, bufferViews, accessors, meshes: withDraco ? meshes : [] });
  return decodeAccessors(gltf, [binary, new Uint8Array(0)]);
}

export const bytesIn = ({ buffer, byteOffset, byteLength }: TypedArray): Bytes =>
  new Uint8Array(buffer, byteOffset, byteLength) as Bytes;

/** Each of the `count` elements begins at a multiple of four bytes. */
export function aligned(tight: Bytes, count: number): { bytes: Bytes; stride: number } {
  const width = tight.length / (count || 1);
  const stride = width + (-width & 3);
  if (stride === width) return { bytes: tight, stride };
  const bytes = new Uint8Array(stride * count);
  for (let at = 0; at < count; at++) bytes.set(tight.subarray(at * width, (at + 1) * width), at * stride);
  return { bytes, stride };
}

export const vertexAccessorsIn = (json: GLTF.IGLTF): Set<number> =>
  new Set(primitivesOf(json).flatMap(vertexAccessorsOf));

/** Has the accessor describe the values, which lie alone in the view. */
export function describe(accessor: GLTF.IAccessor, values: Accessor, bufferView: number): void {
  const [count, componentType] = [values.getCount(), values.getComponentType()];
  Object.assign(accessor, { bufferView, byteOffset: 0, sparse: undefined, count, componentType });
  if (accessor.min) Object.assign(accessor, { min: values.getMin([]), max: values.getMax([]) });
}

/** Exporters put many meshes into one view. This gives a plain view of its own to each accessor that is `wanted`. */
export function separateAccessors(
  draft: Draft,
  decoded: readonly Accessor[],
  wanted: (accessor: GLTF.IAccessor, index: number) => boolean,
): void {
  const ofVertices = vertexAccessorsIn(draft.json);
  draft.json.accessors?.forEach((accessor, index) => {
    if (!wanted(accessor, index)) return;
    const values = decoded[index];
    const tight = bytesIn(values.getArray()!);
    const { bytes, stride } = ofVertices.has(index) ? aligned(tight, values.getCount()) : { bytes: tight, stride: 0 };
    describe(accessor, values, addView(draft, bytes, bytes === tight ? undefined : stride));
  });
}

/** Its values lie in buffer views, and not in Draco's data. */
export const isStored = ({ bufferView, sparse }: GLTF.IAccessor): boolean => (bufferView ?? sparse) !== undefined;
