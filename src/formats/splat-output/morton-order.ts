import { gather, sequence } from '../../geometry/maths/arrays.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

const DIGIT_BITS = 12;
const DIGITS = 1 << DIGIT_BITS;

/** Each byte with two zeros after each of its bits. */
const SPREAD = sequence(256).map((byte) => parseInt(byte.toString(2), 8));

/** A stable radix sort of `order` by keys of 24 bits, which lie in that order. It overwrites both. */
function sortBy(keys: Uint32Array, order: Uint32Array): void {
  let [from, to] = [{ keys, order }, { keys: keys.slice(), order: order.slice() } as const];
  for (const shift of [0, DIGIT_BITS]) {
    const starts = new Uint32Array(DIGITS + 1);
    const [{ keys: fromKeys, order: fromOrder }, { keys: toKeys, order: toOrder }] = [from, to];
    for (let i = 0; i < keys.length; i++) starts[1 + ((fromKeys[i] >> shift) & (DIGITS - 1))]++;
    for (let digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
    for (let i = 0; i < keys.length; i++) {
      const place = starts[(fromKeys[i] >> shift) & (DIGITS - 1)]++;
      toKeys[place] = fromKeys[i];
      toOrder[place] = fromOrder[i];
    }
    [from, to] = [to, from] as [typeof from, typeof to];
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
  sortBy(low, order);
  sortBy(gather(high, 1, order), order);
  return order;
}
