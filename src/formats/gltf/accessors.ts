import type { Accessor, TypedArray } from '@gltf-transform/core';
import type { Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { ArrayPool } from '../mesh/array-pool.ts';
import { pick } from './check.ts';
import { COMPONENT_COUNTS, meshoptOf, type Gltf } from './schema.ts';

/** What a normalised integer is divided by. */
const FULL_SCALE: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535, 5125: 2 ** 32 - 1 };

const ARRAYS = {
  5120: Int8Array,
  5121: Uint8Array,
  5122: Int16Array,
  5123: Uint16Array,
  5125: Uint32Array,
  5126: Float32Array,
};

/** As much of glTF-Transform's accessor as reading needs. */
type Values = Pick<Accessor, 'getArray' | 'getCount' | 'getElementSize' | 'getNormalized' | 'getComponentType'>;

/** An accessor whose values lie in a buffer view as they are. Unless they are interleaved, they are not copied. */
class StoredValues implements Values {
  readonly #accessor: Gltf['accessors'][number];
  readonly #view: Gltf['bufferViews'][number];
  readonly #buffer: Bytes;

  constructor(accessor: Gltf['accessors'][number], view: Gltf['bufferViews'][number], buffer: Bytes) {
    this.#accessor = accessor;
    this.#view = view;
    this.#buffer = buffer;
  }

  getCount(): number {
    return this.#accessor.count;
  }

  getElementSize(): number {
    return COMPONENT_COUNTS[this.#accessor.type];
  }

  getNormalized(): boolean {
    return this.#accessor.normalized ?? false;
  }

  getComponentType(): ReturnType<Values['getComponentType']> {
    return this.#accessor.componentType;
  }

  getArray(): TypedArray {
    const [Type, count, width] = [ARRAYS[this.#accessor.componentType], this.getCount(), this.getElementSize()];
    if (count === 0) return new Type(0);
    const start = this.#buffer.byteOffset + this.#view.byteOffset + this.#accessor.byteOffset;
    const step = (this.#view.byteStride ?? width * Type.BYTES_PER_ELEMENT) / Type.BYTES_PER_ELEMENT;
    const stored = new Type(this.#buffer.buffer, start, step * (count - 1) + width);
    if (step === width) return stored;
    const values = new Type(width * count);
    for (let from = 0, to = 0; to < values.length; from += step) {
      for (let i = 0; i < width; i++) values[to++] = stored[from + i];
    }
    return values;
  }
}

/** Whether no accessor is sparse, compressed or out of alignment, so that none needs `decodeAccessors`. */
function areAllStored({ accessors, bufferViews, meshes }: Gltf, buffers: readonly Bytes[]): boolean {
  if (meshes.some(({ primitives }) => primitives.some(({ extensions }) => extensions?.KHR_draco_mesh_compression)))
    return false;
  return accessors.every(({ bufferView = -1, byteOffset, componentType, sparse }) => {
    const [view, size] = [bufferViews[bufferView], ARRAYS[componentType].BYTES_PER_ELEMENT];
    if (!view || sparse || meshoptOf(view)) return false;
    return (
      (buffers[view.buffer].byteOffset + view.byteOffset + byteOffset) % size === 0 &&
      (view.byteStride ?? 0) % size === 0
    );
  });
}

/** Reads accessors as plain arrays, and converts each only once however many primitives share it. */
export class Accessors {
  readonly #valuesOf: (index: number) => Values;
  readonly #widened = new ArrayPool();
  readonly #copies = new Map<number, Float32Array>();

  constructor(source: readonly Values[] | ((index: number) => Values)) {
    this.#valuesOf = typeof source === 'function' ? source : (index) => pick(source, index, 'accessor');
  }

  /** Of a file that `checkGltf` has passed. */
  static async of(gltf: Gltf, buffers: readonly Bytes[]): Promise<Accessors> {
    if (!areAllStored(gltf, buffers))
      return new Accessors(await (await import('./decode.ts')).decodeAccessors(gltf, buffers));
    return new Accessors((index) => {
      const accessor = pick(gltf.accessors, index, 'accessor');
      const view = gltf.bufferViews[accessor.bufferView!];
      return new StoredValues(accessor, view, buffers[view.buffer]);
    });
  }

  count(index: number): number {
    return this.#valuesOf(index).getCount();
  }

  width(index: number): number {
    return this.#valuesOf(index).getElementSize();
  }

  /** Refuses an accessor of another shape than `count` elements of `width` values. The result is shared: do not change it. */
  floats(index: number, width: number, count = this.count(index)): Float32Array {
    const accessor = this.#valuesOf(index);
    const floats = this.#copies.get(index) ?? floatsOf(accessor);
    if (floats.byteLength === floats.buffer.byteLength) this.#copies.set(index, floats);
    if (accessor.getElementSize() !== width || floats.length < width * count || !Number.isInteger(count)) {
      refuse(`accessor ${index} should hold ${count} elements of ${width} values, and does not`);
    }
    return floats.length === width * count ? floats : floats.subarray(0, width * count);
  }

  indices(index: number): Uint32Array {
    const array = this.#valuesOf(index).getArray() ?? [];
    if (array instanceof Uint32Array) return array;
    const widened = this.#widened.take(Uint32Array, array.length);
    widened.set(array);
    return widened;
  }
}

function floatsOf(accessor: Values): Float32Array {
  const array = accessor.getArray() ?? new Float32Array(0);
  if (array instanceof Float32Array) return array;
  const floats = new Float32Array(array);
  const fullScale = accessor.getNormalized() && FULL_SCALE[accessor.getComponentType()];
  if (fullScale) for (let i = 0; i < floats.length; i++) floats[i] = Math.max(-1, floats[i] / fullScale);
  return floats;
}
