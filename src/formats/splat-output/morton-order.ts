import { sequence } from '../../geometry/maths/arrays.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

const DIGIT_BITS = 12;
const DIGITS = 1 << DIGIT_BITS;

/** Each byte with two zeros after each of its bits. */
const SPREAD = sequence(256).map((byte) => parseInt(byte.toString(2), 8));

/** Moves each splat's key and number to its place in a stable sort by one digit of the key. */
function sortByDigit(shift: number, [keys, order]: Uint32Array[], [toKeys, toOrder]: Uint32Array[]): void {
  const starts = new Uint32Array(DIGITS + 1);
  for (let i = 0; i < keys.length; i++) starts[1 + ((keys[i] >> shift) & (DIGITS - 1))]++;
  for (let digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
  for (let i = 0; i < keys.length; i++) {
    const place = starts[(keys[i] >> shift) & (DIGITS - 1)]++;
    toKeys[place] = keys[i];
    toOrder[place] = order[i];
  }
}

/** Points along a Morton curve. Each has three `steps`, which are multiplied by `cellsPerStep` to make the cells cubes. */
export function mortonOrder(steps: Uint16Array, [perX, perY, perZ]: Vec3): Uint32Array {
  const count = steps.length / 3;
  const [low, high, order] = [new Uint32Array(count), new Uint32Array(count), sequence(count)];
  for (let i = 0; i < count; i++) {
    const x = steps[3 * i] * perX;
    const y = steps[3 * i + 1] * perY;
    const z = steps[3 * i + 2] * perZ;
    low[i] = SPREAD[x & 255] | (SPREAD[y & 255] << 1) | (SPREAD[z & 255] << 2);
    high[i] = SPREAD[x >> 8] | (SPREAD[y >> 8] << 1) | (SPREAD[z >> 8] << 2);
  }
  // A radix sort, by the keys' low halves and then their high ones.
  const [sorted, spare] = [
    [low, order],
    [new Uint32Array(count), new Uint32Array(count)],
  ];
  for (const half of [low, high]) {
    if (half === high) for (let i = 0; i < count; i++) low[i] = high[order[i]];
    sortByDigit(0, sorted, spare);
    sortByDigit(DIGIT_BITS, spare, sorted);
  }
  return order;
}
