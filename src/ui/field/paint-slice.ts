import { clamp } from '../../geometry/maths/clamp.ts';
import { valueAt, type Slice } from '../../ops/field/slices.ts';

/** From the deepest inside, through the surface, to as far outside. The same in both themes. */
export const DISTANCE_COLORS = [
  [16, 58, 125],
  [96, 160, 226],
  [244, 242, 236],
  [238, 160, 92],
  [150, 56, 20],
] as const;

/** The slice with its second axis up, coloured from `-range` to `range`, with a dark line where it is zero. */
export function paintSlice(slice: Slice, range: number, voxelSize: number, pxPerVoxel: number): ImageData {
  const image = new ImageData(Math.round((slice.width - 1) * pxPerVoxel), Math.round((slice.height - 1) * pxPerVoxel));
  const { width, height, data } = image;
  const last = DISTANCE_COLORS.length - 1;
  const at = (x: number, y: number): number => valueAt(slice, (x + 0.5) / pxPerVoxel, (height - y - 0.5) / pxPerVoxel);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    const distance = at(x, y);
    // Where the surface meets the slice at a slant, the distance changes slowly, and the line would be wide.
    const isNear = Math.abs(distance) < (4 * voxelSize) / pxPerVoxel;
    const slope = isNear ? Math.hypot(at(x + 1, y) - distance, at(x, y + 1) - distance) : 0;
    const line = slope > 0 ? clamp(1.3 - Math.abs(distance) / slope, 0, 1) : 0;
    const along = (last * (clamp(distance / range, -1, 1) + 1)) / 2;
    const stop = Math.min(last - 1, Math.floor(along));
    for (let channel = 0; channel < 3; channel++) {
      const [from, to] = [DISTANCE_COLORS[stop][channel], DISTANCE_COLORS[stop + 1][channel]];
      data[4 * pixel + channel] = (1 - 0.92 * line) * (from + (along - stop) * (to - from));
    }
    data[4 * pixel + 3] = 255;
  }
  return image;
}
