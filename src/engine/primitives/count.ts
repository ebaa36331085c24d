import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';

/** One u32 of a buffer. */
export interface Word {
  readonly buffer: BufferHandle;
  /** In words. */
  readonly index: number;
}

/** A number of elements: known to the CPU, or left on the GPU by an earlier kernel and clamped to `limit`. */
export type Count = number | (Word & { readonly limit: number });

const NO_WORD = 0xffffffff;

export const limitOf = (count: Count): number => (typeof count === 'number' ? count : count.limit);

/** The bindings of `shaders/primitives/count.wesl`. `filler` is any buffer that the kernel does not write. */
export function countBindings(count: Count, filler: BufferHandle): Bindings {
  return typeof count === 'number'
    ? { countSource: { limit: count, word: NO_WORD }, counts: filler }
    : { countSource: { limit: count.limit, word: count.index }, counts: count.buffer };
}
