/**
 * Cuts a picture's tiles into parts of equal cost, after Grendel (Zhao et al. 2024). Costs are whole numbers, so that
 * every machine makes the same cuts.
 */
import type { PixelRect } from '../../geometry/cameras/camera.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { TILE_PX, tileCountOf, tileGrid, type Region } from './tiles.ts';

/** Consecutive tiles, counted by rows. `end` is the first that is not among them. */
export interface TileRange {
  readonly first: number;
  readonly end: number;
}

/** What the blend spends on a tile, and on one of each of its three counts, in proportion. Fitted on an H100. */
const COST_WEIGHTS = { tile: 2048, listed: 24, visited: 1, blended: 1 };

/** From a frame's three planes of tile counts. */
export function tileCosts(tileCounts: ArrayLike<number>): Float64Array {
  const tiles = tileCounts.length / 3;
  const { tile, listed, visited, blended } = COST_WEIGHTS;
  return Float64Array.from(
    { length: tiles },
    (_, i) => tile + listed * tileCounts[i] + visited * tileCounts[tiles + i] + blended * tileCounts[2 * tiles + i],
  );
}

export function evenCosts(picture: Size): Float64Array {
  const { columns, rows } = tileGrid(picture);
  return new Float64Array(columns * rows).fill(1);
}

/** The sum of the costs before each place, the end included. */
function runningSums(costs: ArrayLike<number>): Float64Array {
  const sums = new Float64Array(costs.length + 1);
  for (let i = 0; i < costs.length; i++) sums[i + 1] = sums[i] + costs[i];
  return sums;
}

/** The place from `low` to `high` whose sum is closest to `wanted`. */
function closestPlace(sums: Float64Array, wanted: number, low: number, high: number): number {
  let place = low;
  while (place < high && sums[place] + sums[place + 1] < 2 * wanted) place++;
  return place;
}

/** Exactly `count` ranges. None is empty unless there are fewer tiles than that. */
export function cutRanges(costs: ArrayLike<number>, count: number): TileRange[] {
  const sums = runningSums(costs);
  let end = 0;
  return Array.from({ length: count }, (_, part) => {
    const [first, later] = [end, count - 1 - part];
    const wanted = sums[first] + (sums[costs.length] - sums[first]) / (later + 1);
    end = later ? closestPlace(sums, wanted, Math.min(first + 1, costs.length), costs.length - later) : costs.length;
    return { first, end };
  });
}

/**
 * Up to `count` rectangles that fill `region`, by cutting it in two again and again across its longer side. `costs`
 * are those of its tiles, by rows. Rectangles have shorter borders than ranges, so fewer splats reach two of them.
 */
export function cutRectangles(costs: ArrayLike<number>, region: Region, count: number): Region[] {
  const cut = (part: Region, pieces: number): Region[] => {
    if (pieces < 2 || tileCountOf(part) < 2) return [part];
    const [[x, y], [columns, rows]] = [part.first, part.size];
    const isWide = columns > rows;
    const strips = new Float64Array(isWide ? columns : rows);
    for (let row = 0; row < rows; row++) {
      const rowStart = (y + row - region.first[1]) * region.size[0] + x - region.first[0];
      for (let column = 0; column < columns; column++) strips[isWide ? column : row] += costs[rowStart + column];
    }
    const [sums, before] = [runningSums(strips), pieces >> 1];
    const at = closestPlace(sums, (sums[strips.length] * before) / pieces, 1, strips.length - 1);
    const [left, top] = isWide ? [at, 0] : [0, at];
    return [
      ...cut({ first: [x, y], size: [left || columns, top || rows] }, before),
      ...cut({ first: [x + left, y + top], size: [columns - left, rows - top] }, pieces - before),
    ];
  };
  return cut(region, count);
}

/** The rectangles that make up a range: the end of a row, whole rows, and the start of a row. */
export function regionsOfRange({ first, end }: TileRange, columns: number): Region[] {
  const regions: Region[] = [];
  for (let tile = first; tile < end; tile += tileCountOf(regions.at(-1)!)) {
    const x = tile % columns;
    const rows = x === 0 ? Math.max(1, Math.floor((end - tile) / columns)) : 1;
    regions.push({ first: [x, (tile - x) / columns], size: [Math.min(columns - x, end - tile), rows] });
  }
  return regions;
}

/** The region with every tile of the picture that lies within `haloPx` of it, as a loss or a filter with a window needs. */
export function withHalo({ first: [x, y], size }: Region, haloPx: number, picture: Size): Region {
  const { columns, rows } = tileGrid(picture);
  const halo = Math.ceil(haloPx / TILE_PX);
  const [left, top] = [Math.max(0, x - halo), Math.max(0, y - halo)];
  const [right, bottom] = [Math.min(columns, x + size[0] + halo), Math.min(rows, y + size[1] + halo)];
  return { first: [left, top], size: [right - left, bottom - top] };
}

/** A byte per tile of the picture, by rows: 1 within the regions. */
export function maskOf(regions: readonly Region[], picture: Size): Uint8Array<ArrayBuffer> {
  const { columns, rows } = tileGrid(picture);
  const mask = new Uint8Array(columns * rows);
  for (const { first, size } of regions) {
    for (let y = first[1]; y < first[1] + size[1]; y++)
      mask.fill(1, y * columns + first[0], y * columns + first[0] + size[0]);
  }
  return mask;
}

/** The picture's pixels that the region holds. */
export function pixelRectOf({ first, size }: Region, { width, height }: Size): PixelRect {
  const [x, y] = [first[0] * TILE_PX, first[1] * TILE_PX];
  return { x, y, width: Math.min(size[0] * TILE_PX, width - x), height: Math.min(size[1] * TILE_PX, height - y) };
}

/** Values by rows, `channels` to a pixel, over a rectangle of the picture. */
export interface Patch<Values extends Uint8Array | Int32Array | Float32Array> {
  readonly rect: PixelRect;
  readonly values: Values;
}

/** Copies a rectangle that both hold, by its position: out of a picture to gather its tiles, into one to scatter them. */
export function copyRect<Values extends Uint8Array | Int32Array | Float32Array>(
  from: Patch<Values>,
  to: Patch<Values>,
  { x, y, width, height }: PixelRect,
): void {
  const channels = from.values.length / (from.rect.width * from.rect.height);
  const indexIn = ({ rect }: Patch<Values>, row: number): number =>
    channels * ((row - rect.y) * rect.width + x - rect.x);
  for (let row = y; row < y + height; row++) {
    to.values.set(from.values.subarray(indexIn(from, row), indexIn(from, row) + channels * width), indexIn(to, row));
  }
}
