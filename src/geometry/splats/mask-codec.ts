/** A mask's bytes, in a document or as a file. See docs/reference/stored-formats.md. */
import * as masks from './mask.ts';
import type { Mask } from './mask.ts';

const MAGIC = [0x54, 0x4d];
const VERSION = 1;
const [AS_RUNS, AS_BITS] = [0, 1];
const HEADER_BYTES = 4;
const LONGEST_NUMBER = 5;

/** Whichever is shorter: the lengths of its runs, or its bits. */
export function encodeMask(mask: Mask): Uint8Array<ArrayBuffer> {
  const bits = new Uint8Array(mask.words.buffer, 0, Math.ceil(mask.count / 8));
  const bytes = new Uint8Array(HEADER_BYTES + LONGEST_NUMBER + bits.length);
  bytes.set([...MAGIC, VERSION, AS_RUNS]);
  let at = HEADER_BYTES;
  const write = (value: number): void => {
    for (; value >= 128; value >>>= 7) bytes[at++] = (value & 127) | 128;
    bytes[at++] = value;
  };
  write(mask.count);
  const start = at;
  let last = 0;
  masks.forEachEdge(mask, (index) => {
    if (at <= start + bits.length) write(index - last);
    last = index;
  });
  if (at <= start + bits.length) return bytes.slice(0, at);
  bytes[HEADER_BYTES - 1] = AS_BITS;
  bytes.set(bits, start);
  return bytes.slice(0, start + bits.length);
}

const damaged = (): Error => new Error('a mask of its splats is damaged');

/** Reads the numbers after the header, one at each call of `read`. */
function numbersOf(bytes: Uint8Array): { read: () => number; rest: () => Uint8Array; isDone: () => boolean } {
  if (bytes.length <= HEADER_BYTES || MAGIC.some((byte, at) => bytes[at] !== byte)) throw damaged();
  if (bytes[2] > VERSION) throw new Error('a mask of its splats comes from a newer Tessera');
  let at = HEADER_BYTES;
  const read = (): number => {
    for (let value = 0, place = 0; place < LONGEST_NUMBER && at < bytes.length; place++) {
      value += (bytes[at] & 127) * 128 ** place;
      if (bytes[at++] < 128) return value;
    }
    throw damaged();
  };
  return { read, rest: () => bytes.subarray(at), isDone: () => at >= bytes.length };
}

/** How many splats a stored mask is for. */
export const maskCount = (bytes: Uint8Array): number => numbersOf(bytes).read();

/** Refuses a mask that is not of `count` splats, before it takes any memory. */
export function decodeMask(bytes: Uint8Array, count: number): Mask {
  const { read, rest, isDone } = numbersOf(bytes);
  const stated = read();
  if (stated !== count) throw new Error(`its edits are for ${stated} splats, and it has ${count}`);
  const mask = masks.empty(count);
  if (bytes[3] === AS_BITS && rest().length === Math.ceil(count / 8)) {
    new Uint8Array(mask.words.buffer).set(rest());
    return masks.intersection(mask, masks.range(count));
  }
  if (bytes[3] !== AS_RUNS) throw damaged();
  for (let end = 0; !isDone();) {
    const first = end + read();
    end = first + read();
    if (end > count) throw damaged();
    masks.fill(mask, first, end);
  }
  return mask;
}
