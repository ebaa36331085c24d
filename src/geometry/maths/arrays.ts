/** Small helpers for arrays of numbers. */

type Numbers = Float64Array | Float32Array | Uint32Array | Uint16Array | Uint8Array;

/** 0, 1, 2 and so on. */
export function sequence(length: number): Uint32Array<ArrayBuffer> {
  const values = new Uint32Array(length);
  for (let i = 0; i < length; i++) values[i] = i;
  return values;
}

/** The rows of `width` values that `rows` names, in a new array of the same type unless one is given. */
export function gather<T extends Numbers>(
  values: T,
  width: number,
  rows: ArrayLike<number>,
  gathered = new (values.constructor as new (length: number) => T & { buffer: ArrayBuffer })(width * rows.length),
): T & { buffer: ArrayBuffer } {
  for (let row = 0, to = 0; row < rows.length; row++) {
    for (let from = width * rows[row], end = from + width; from < end; from++) gathered[to++] = values[from];
  }
  return gathered;
}

export const product = (factors: readonly number[]): number => factors.reduce((all, factor) => all * factor, 1);

/** The middle value, or the upper of the middle two. Of none, it is NaN. */
export const upperMedian = (values: ArrayLike<number>): number =>
  Float64Array.from(values).sort()[values.length >> 1] ?? NaN;

/** The arrays, which are of one type, end to end. */
export function concatenated<Values extends Float32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>>(
  arrays: readonly Values[],
): Values {
  const all = new (arrays[0].constructor as new (length: number) => Values)(
    arrays.reduce((sum, { length }) => sum + length, 0),
  );
  arrays.reduce((at, values) => (all.set(values, at), at + values.length), 0);
  return all;
}

/** At most `most` of the items, at even steps from the first. */
export const evenSample = <Item>(items: readonly Item[], most: number): Item[] =>
  items.filter((_, i) => i % Math.ceil(items.length / most) === 0);
