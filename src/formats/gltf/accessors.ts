import type { Accessor } from '@gltf-transform/core';
import { refuse } from '../format-error.ts';
import { pick } from './check.ts';

/** What a normalised integer is divided by. */
const FULL_SCALE: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535, 5125: 2 ** 32 - 1 };

/** Reads accessors as plain arrays, each only once however many primitives share it. */
export class Accessors {
  readonly #list: readonly Accessor[];
  readonly #floats = new Map<number, Float32Array>();

  constructor(list: readonly Accessor[]) {
    this.#list = list;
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
    const array = accessor.getArray() ?? new Float32Array(0);
    if (accessor.getElementSize() !== width || array.length < width * count || !Number.isInteger(count)) {
      refuse(`accessor ${index} should hold ${count} elements of ${width} values, and does not`);
    }
    let floats = this.#floats.get(index);
    if (!floats) {
      floats = array instanceof Float32Array ? array : new Float32Array(array);
      const fullScale = accessor.getNormalized() && FULL_SCALE[accessor.getComponentType()];
      if (fullScale) for (let i = 0; i < floats.length; i++) floats[i] = Math.max(-1, floats[i] / fullScale);
      this.#floats.set(index, floats);
    }
    return floats.subarray(0, width * count);
  }

  indices(index: number): Uint32Array {
    const array = pick(this.#list, index, 'accessor').getArray() ?? [];
    return array instanceof Uint32Array ? array : new Uint32Array(array);
  }
}
