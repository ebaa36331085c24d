export const TILE_PX = 16;

/** A rectangle of tiles: the part of the picture that one run of the stages draws. */
export type Region = {
  readonly first: readonly [number, number];
  readonly size: readonly [number, number];
};

/** A footprint names its tiles in a byte per side. */
const MAX_REGION_SIDE = 256;

export function tileGrid({ width, height }: { width: number; height: number }): { columns: number; rows: number } {
  return { columns: Math.ceil(width / TILE_PX), rows: Math.ceil(height / TILE_PX) };
}

export const tileCountOf = ({ size }: Region): number => size[0] * size[1];

/** Cuts across the longer side. */
export function halve({ first: [x, y], size: [columns, rows] }: Region): Region[] {
  const [left, top] = columns > rows ? [columns >> 1, 0] : [0, rows >> 1];
  return [
    { first: [x, y], size: [left || columns, top || rows] },
    { first: [x + left, y + top], size: [columns - left, rows - top] },
  ];
}

/** The picture in as few regions as their size allows: one, up to 4,096 pixels a side. */
export function coveringRegions(picture: { width: number; height: number }): Region[] {
  const { columns, rows } = tileGrid(picture);
  const cut = (region: Region): Region[] =>
    Math.max(...region.size) > MAX_REGION_SIDE ? halve(region).flatMap(cut) : [region];
  return cut({ first: [0, 0], size: [columns, rows] });
}
