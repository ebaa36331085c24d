import type { DenseGrid } from '../../geometry/meshes/dense-grid.ts';

export type Axis = 0 | 1 | 2;

/** The axes that run right and up in a slice across x, y or z. */
export const SLICE_AXES = [
  [2, 1],
  [0, 2],
  [0, 1],
] as const;

export interface Slice {
  readonly width: number;
  readonly height: number;
  /** In rows, in the order of the axes. */
  readonly values: Float32Array<ArrayBuffer>;
}

/** One plane of a grid's values, of which each corner has the same number. */
export function sliceOf({ size }: Pick<DenseGrid, 'size'>, all: Float32Array, axis: Axis, plane: number): Slice {
  const channels = all.length / (size[0] * size[1] * size[2]);
  const strides = [1, size[0], size[0] * size[1]];
  const [right, up] = SLICE_AXES[axis];
  const [width, height] = [size[right], size[up]];
  const values = new Float32Array(channels * width * height).map((_, i) => {
    const corner = Math.floor(i / channels);
    const index = plane * strides[axis] + (corner % width) * strides[right] + Math.floor(corner / width) * strides[up];
    return all[channels * index + (i % channels)];
  });
  return { width, height, values };
}

/** Between the corners of a slice with one value for each. */
export function valueAt({ width, height, values }: Slice, x: number, y: number): number {
  const column = Math.max(0, Math.min(width - 2, Math.floor(x)));
  const row = Math.max(0, Math.min(height - 2, Math.floor(y)));
  const along = (first: number): number => values[first] + (x - column) * (values[first + 1] - values[first]);
  const low = along(row * width + column);
  return low + (y - row) * (along((row + 1) * width + column) - low);
}
