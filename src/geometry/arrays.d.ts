/** Small helpers for arrays of numbers. */
type Numbers = Float64Array | Float32Array | Uint32Array | Uint16Array | Uint8Array;
/** 0, 1, 2 and so on. */
export declare function sequence(length: number): Uint32Array<ArrayBuffer>;
/** The rows of `width` values that `rows` names, in a new array of the same type. */
export declare function gather<T extends Numbers>(
  values: T,
  width: number,
  rows: ArrayLike<number>,
): T & {
  buffer: ArrayBuffer;
};
export declare const product: (factors: readonly number[]) => number;
/** The middle value, or the upper of the middle two. Of none, it is NaN. */
export declare const upperMedian: (values: ArrayLike<number>) => number;
export {};
