/** The side of the tiles that pictures are drawn, counted and cut in. */
export const TILE_PX = 16;

/** Of what `render` draws. */
export const MAX_PICTURE_SIDE_PX = 16_384;

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface RasterImage extends Size {
  /** Red, green, blue and alpha, by rows from the top. Alpha is not premultiplied. */
  readonly pixels: Uint8Array;
}
