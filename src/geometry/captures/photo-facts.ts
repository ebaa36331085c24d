export interface GpsPlace {
  /** In degrees. */
  readonly latitude: number;
  readonly longitude: number;
  /** In metres. */
  readonly altitude?: number;
}

/** What a photo's file says about how it was taken. */
export interface PhotoFacts {
  /** The same text for photos from one model of camera at one focal length. */
  readonly camera?: string;
  /** The focal length over the photo's diagonal. */
  readonly focalPerDiagonal?: number;
  /** Which way is up in the stored pixels, with x to the right and y down. By default (0, -1). */
  readonly up?: readonly [x: number, y: number];
  readonly gps?: GpsPlace;
  /** As `Photo` has it. */
  readonly exposure?: number;
}
