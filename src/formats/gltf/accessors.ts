import type { Accessor, TypedArray } from '@gltf-transform/core';
import type { Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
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

/** Returns undefined if any accessor is sparse, compressed or not aligned, and so needs `decodeAccessors`. */
function storedValues({ accessors, bufferViews, meshes }: Gltf, buffers: readonly Bytes[]): Values[] | undefined {
  if (meshes.some(({ primitives }) => primitives.some(({ extensions }) => extensions?.KHR_draco_mesh_compression)))
    return undefined;
  const list: Values[] = [];
  for (const accessor of accessors) {
    const view = bufferViews[accessor.bufferView ?? -1];
    if (!view || accessor.sparse || meshoptOf(view)) return undefined;
    const [buffer, size] = [buffers[view.buffer], ARRAYS[accessor.componentType].BYTES_PER_ELEMENT];
    if ((buffer.byteOffset + view.byteOffset + accessor.byteOffset) % size || (view.byteStride ?? 0) % size)
      return undefined;
    list.push(new StoredValues(accessor, view, buffer));
  }
  return list;
}

/** Reads accessors as plain arrays, each only once however many primitives share it. */
export class Accessors {
  readonly #list: readonly Values[];
  readonly #floats: (Float32Array | undefined)[];

  constructor(list: readonly Values[]) {
    this.#list = list;
    this.#floats = list.map(() => undefined);
  }

  /** Of a file that `checkGltf` has passed. */
  static async of(gltf: Gltf, buffers: readonly Bytes[]): Promise<Accessors> {
    return new Accessors(
      storedValues(gltf, buffers) ?? (await (await import('./decode.ts')).decodeAccessors(gltf, buffers)),
    );
  }

  count(index: number): number {
    return pick(this.#list, index, 'accessor').getCount();
  }

  width(index: number): number {
    return pick(this.#list, index, 'accessor').getElementSize();
  }

  /** Refuses an accessor of another shape than `count` elements of `width` values. The result is shared: do not change it. */
  floats(index: number, width: number, count = this.count(index)): Float32Array {
    const accessor = pick(this.#list, index, 'accessor');
    const floats = (this.#floats[index] ??= floatsOf(accessor));
    if (accessor.getElementSize() !== width || floats.length < width * count || !Number.isInteger(count)) {
      refuse(`accessor ${index} should hold ${count} elements of ${width} values, and does not`);
    }
    return floats.length === width * count ? floats : floats.subarray(0, width * count);
  }

  indices(index: number): Uint32Array {
    const array = pick(this.#list, index, 'accessor').getArray() ?? [];
    return array instanceof Uint32Array ? array : new Uint32Array(array);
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
