import type { ShDegree } from './splats.ts';

export type PlaneName = 'meansLow' | 'meansHigh' | 'scales' | 'quats' | 'sh0';

/** One SOG with its pictures still to be unpacked, a texel for each splat, and with what their bytes stand for. */
export interface SogPlanes<Picture> {
  readonly count: number;
  readonly pictures: Readonly<Record<PlaneName, Picture>>;
  /** Of sign(x) log(1 + |x|), along each axis. */
  readonly mins: readonly number[];
  readonly maxs: readonly number[];
  /** By channel, then by byte. */
  readonly logScales: readonly Float32Array[];
  readonly dc: readonly Float32Array[];
  readonly opacity: Float32Array;
  /** Rotations are an axis with an angle, opacities may pass 1, and labels have three bytes. */
  readonly isVersion3: boolean;
  readonly antialiased: boolean;
  readonly palette?: {
    readonly centroids: Picture;
    readonly labels: Picture;
    readonly rows: number;
    /** Of each row in `centroids`. Those past `shDegree` are left out. */
    readonly coefficients: number;
    readonly shDegree: ShDegree;
    readonly values: Float32Array;
  };
}
