/** EXT_meshopt_compression. Accessors keep their types, so no node, skin or texture transform has to change. */
import type { Accessor, GLTF } from '@gltf-transform/core';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import type { Bytes } from '../../bytes/read.ts';
import { aligned, bytesIn, describe, vertexAccessorsIn } from './arrays.ts';
import { takeValues, TRIANGLES } from './draco.ts';
import { addView, type Draft } from './draft.ts';
import { isSplats } from './extensions.ts';
import { indicesIn, primitivesOf, USERS, vertexAccessorsOf } from './indices.ts';

/** The floats of these attributes are rounded to so many bits of their range. All else stays exact. */
const BITS: Partial<Record<string, number>> = { POSITION: 16, NORMAL: 12, TANGENT: 12, TEXCOORD: 14 };
const MOST_BITS = 24;
const UNUSED_VERTEX = 0xffffffff;

type Values = readonly (Accessor | undefined)[];

/** Puts neighbours side by side, which is what the codec gains by. Accessors that are shared stay in their order. */
function reorder(json: GLTF.IGLTF, values: Values): void {
  const uses = new Uint32Array(values.length);
  for (const index of indicesIn(USERS.accessors(json))) uses[index]++;
  for (const primitive of primitivesOf(json)) {
    const { mode = TRIANGLES, indices = -1 } = primitive;
    const ofVertices = vertexAccessorsOf(primitive);
    const isOwn = [indices, ...ofVertices].every((index) => uses[index] === 1 && values[index]);
    if (mode !== TRIANGLES || !isOwn || values[indices]!.getCount() % 3 > 0) continue;
    const stored = values[indices]!.getArray()!;
    const corners = new Uint32Array(stored);
    const [newFromOld, count] = MeshoptEncoder.reorderMesh(corners, true, true);
    stored.set(corners);
    for (const accessor of ofVertices.map((index) => values[index]!)) {
      const [old, width] = [accessor.getArray()!, accessor.getElementSize()];
      const moved = old.slice(0, count * width);
      newFromOld.forEach((to, from) => {
        for (let i = 0; to !== UNUSED_VERTEX && i < width; i++) moved[to * width + i] = old[from * width + i];
      });
      accessor.setArray(moved);
    }
  }
}

/** The filter rounds by a value's size, so values that lie far from zero need more bits for the same steps. */
function bitsFor(accessor: Accessor, ofRange: number): number {
  const [min, max] = [accessor.getMin([]), accessor.getMax([])];
  const range = Math.max(...max.map((value, axis) => value - min[axis]));
  const reach = Math.max(...[...min, ...max].map(Math.abs));
  return range > 0 ? ofRange + 2 + Math.ceil(Math.log2(reach / range)) : Infinity;
}

function encode(
  accessor: Accessor,
  mode: string,
  rounding?: number,
): { bytes: Uint8Array; settings: { byteStride: number } } {
  const [array, count] = [accessor.getArray()!, accessor.getCount()];
  const isIndices = mode !== 'ATTRIBUTES';
  let { bytes, stride }: { bytes: Uint8Array; stride: number } = isIndices
    ? { bytes: bytesIn(array), stride: array.BYTES_PER_ELEMENT }
    : aligned(bytesIn(array), count);
  const bits = rounding && array instanceof Float32Array ? bitsFor(accessor, rounding) : Infinity;
  const filter = bits <= MOST_BITS ? 'EXPONENTIAL' : undefined;
  if (filter) bytes = MeshoptEncoder.encodeFilterExp(array as Float32Array, count, stride, bits, 'SharedComponent');
  const encoded = MeshoptEncoder.encodeGltfBuffer(bytes, count, stride, mode);
  // The accessor's bounds must be those of the rounded values.
  if (filter) {
    const rounded = new Float32Array(array.length);
    MeshoptDecoder.decodeGltfBuffer(bytesIn(rounded), count, stride, encoded, mode, filter);
    accessor.setArray(rounded);
  }
  const settings = { byteStride: stride, count, mode, filter };
  return { bytes: encoded, settings };
}

export async function compressWithMeshopt(draft: Draft): Promise<void> {
  const { json } = draft;
  const [values] = await Promise.all([takeValues(draft), MeshoptEncoder.ready, MeshoptDecoder.ready]);
  reorder(json, values);
  const [modes, roundings] = [new Map<number, string>(), new Map<number, number | undefined>()];
  for (const primitive of primitivesOf(json)) {
    const { mode = TRIANGLES, indices = -1, attributes } = primitive;
    // The codec for triangles may turn their corners, which would spoil lines that share the indices.
    const isTriangles = mode === TRIANGLES && json.accessors![indices]?.count % 3 === 0;
    modes.set(indices, isTriangles && modes.get(indices) !== 'INDICES' ? 'TRIANGLES' : 'INDICES');
    for (const [name, index] of isSplats(primitive) ? [] : Object.entries(attributes))
      roundings.set(index, BITS[name.split('_')[0]]);
  }
  const ofVertices = vertexAccessorsIn(json);
  values.forEach((accessor, index) => {
    if (!accessor) return;
    const [mode, array] = [modes.get(index) ?? 'ATTRIBUTES', accessor.getArray()!];
    if (mode !== 'ATTRIBUTES' && array instanceof Uint8Array) accessor.setArray(new Uint16Array(array));
    const width = accessor.getElementSize() * accessor.getComponentSize();
    // Only a vertex attribute may be padded to the four bytes that the codec needs.
    if (accessor.getCount() === 0 || (mode === 'ATTRIBUTES' && width % 4 > 0 && !ofVertices.has(index)))
      return describe(json.accessors![index], accessor, addView(draft, bytesIn(array)));
    const { bytes, settings } = encode(accessor, mode, roundings.get(index));
    const view = addView(draft, bytes as Bytes, ofVertices.has(index) ? settings.byteStride : undefined);
    Object.assign(json.bufferViews![view], {
      byteLength: settings.byteStride * accessor.getCount(),
      extensions: { EXT_meshopt_compression: settings },
    });
    describe(json.accessors![index], accessor, view);
  });
}
