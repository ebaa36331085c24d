import { TILE_PX, type Size } from '../../geometry/pictures/raster-image.ts';

export { TILE_PX };

/** A rectangle of tiles: the part of the picture that one run of the stages draws. */
export type Region = {
  readonly first: readonly [number, number];
  readonly size: readonly [number, number];
};

/** A footprint names its tiles in a byte per side. */
const MAX_REGION_SIDE = 256;

export function tileGrid({ width, height }: Size): { columns: number; rows: number } {
  return { columns: Math.ceil(width / TILE_PX), rows: Math.ceil(height / TILE_PX) };
}

export const tileCountOf = ({ size }: Region): number => size[0] * size[1];

export function wholeRegion(picture: Size): Region {
  const { columns, rows } = tileGrid(picture);
  return { first: [0, 0], size: [columns, rows] };
}

/** From the regions' first tiles and from their ends, along each axis. */
function combined(regions: readonly Region[], ofFirsts: typeof Math.min, ofEnds: typeof Math.min): Region {
  const [x, y] = [0, 1].map((axis) => ofFirsts(...regions.map(({ first }) => first[axis])));
  const [right, bottom] = [0, 1].map((axis) => ofEnds(...regions.map(({ first, size }) => first[axis] + size[axis])));
  return { first: [x, y], size: [right - x, bottom - y] };
}

export const enclosing = (regions: readonly Region[]): Region => combined(regions, Math.min, Math.max);

export function intersection(a: Region, b: Region): Region | undefined {
  const both = combined([a, b], Math.max, Math.min);
  return Math.min(...both.size) > 0 ? both : undefined;
}

/** An area in as few regions as their size allows: one, up to 4,096 pixels a side. */
export function coveringRegions(area: Region): Region[] {
  const starts = (axis: 0 | 1): number[] =>
    Array.from(
      { length: Math.ceil(area.size[axis] / MAX_REGION_SIDE) },
      (_, i) => area.first[axis] + i * MAX_REGION_SIDE,
    );
  const size = [MAX_REGION_SIDE, MAX_REGION_SIDE] as const;
  return starts(1).flatMap((y) => starts(0).map((x) => intersection({ first: [x, y], size }, area)!));
}
