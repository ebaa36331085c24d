export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface RasterImage extends Size {
  /** Red, green, blue and alpha, by rows from the top. Alpha is not premultiplied. */
  readonly pixels: Uint8Array;
}
