/** The light from every direction, laid out by longitude and latitude as in a Radiance .hdr file. */
export interface Panorama {
  readonly width: number;
  readonly height: number;
  /** Linear red, green and blue per texel, from the top row down. The top row is +Y, and the middle column +X. */
  readonly rgb: Float32Array;
}

/** A panorama as it lights a scene. */
export interface Surroundings {
  readonly panorama: Panorama;
  /** Turns it about +Y, anticlockwise seen from above. */
  readonly rotationDegrees: number;
  readonly intensity: number;
  /** Whether it is also seen behind the scene. */
  readonly backdrop: boolean;
}
