/** A binary STL: a title, a count, then per facet a normal, three corners and 16 spare bits. */
import { viewOf } from '../bytes/read.ts';

export const STL_TITLE_BYTES = 80;
export const STL_HEADER_BYTES = 84;
export const STL_FACET_BYTES = 50;

/** It has no signature, but its count gives its length. */
export function binaryStlBytes(head: Uint8Array): number {
  if (head.length < STL_HEADER_BYTES) return STL_HEADER_BYTES;
  return STL_HEADER_BYTES + STL_FACET_BYTES * viewOf(head).getUint32(STL_TITLE_BYTES, true);
}
