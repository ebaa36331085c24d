/** The spots of a photo that can be found again in another, and which of them two photos share. */
import type { Size } from '../pictures/raster-image.ts';

export const DESCRIPTOR_BYTES = 128;

/** The most useful features come first. */
export interface Features extends Size {
  /** For each, x, y and its size, in the photo's pixels. The first pixel's middle is at (0.5, 0.5). */
  readonly keypoints: Float32Array;
  /** For each, red, green, blue and alpha, from the lowest byte up. */
  readonly colors: Uint32Array;
}

export const featureCount = ({ colors }: Features): number => colors.length;

/** Two photos by their indices, the lower first. */
export type PhotoPair = readonly [first: number, second: number];

export interface PairMatches {
  readonly pair: PhotoPair;
  /** Each holds a feature of either photo; see `firstFeature` and `secondFeature`. */
  readonly matches: Uint32Array;
}

export const firstFeature = (match: number): number => match >>> 16;
export const secondFeature = (match: number): number => match & 0xffff;

/** How many features are kept of a photo. */
export const DEFAULT_FEATURES = 6000;
export const FEATURE_RANGE = [200, 16_000] as const;
