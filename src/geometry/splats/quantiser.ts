/**
 * The work that SOG and SPZ need for each splat. Their writers make every decision, and leave this to a quantiser: one on
 * the CPU, which takes a file's splats, or `engine/quantise`, which takes those that are on the GPU already.
 */
import { longestSide, size, type Bounds } from '../maths/bounds.ts';
import type { Mat4 } from '../maths/mat4.ts';
import { scale, type Vec3 } from '../maths/vec3.ts';
import { shValueCount, type ShDegree, type SplatBlock } from './splats.ts';

export type Places = Pick<SplatBlock, 'positions' | 'logScales'>;

export interface Extent {
  readonly box: Bounds;
  /** Every `sampleStride`th splat. */
  readonly sample: Places;
}

export const sampleStride = (count: number): number => Math.ceil(count / 4096);

/** All the splats of one file, in its axes. There is at least one. */
export interface Quantiser {
  readonly count: number;
  extent(): Promise<Extent>;
  /** Brings splats that lie beyond `reach` along any axis to that distance, smaller to match. Gives how many it moved. */
  pullIn(center: Vec3, reach: number): Promise<number>;
}

/** The bins of a histogram of values lie evenly over plus and minus this. A stray value goes to the last. */
export const HISTOGRAM_RANGE = 64;
/** Zero is the middle of a bin. There are as many as a palette has rows, and one more. */
export const HISTOGRAM_BINS = 65537;

/** For each bin, the splats' weights, and their weighted values. */
export interface Histogram {
  readonly totals: Float64Array;
  readonly sums: Float64Array;
}

/** What a SOG stores by a code: the bin of a colour or of a log scale, or a row of the palette. */
export type CodedColumn = 'colors' | 'scales' | 'labels';
export type SogPicture = 'lowSteps' | 'highSteps' | 'rotations' | CodedColumn;

/** A SOG spreads its 16 bits evenly over this function of a coordinate. */
export const logarithmOf = (value: number): number => (value < 0 ? -Math.log1p(-value) : Math.log1p(value));

export function logarithmicBox(box: Bounds): Bounds {
  const [min, max] = [box.min, box.max].map(([x, y, z]) => [logarithmOf(x), logarithmOf(y), logarithmOf(z)] as const);
  return { min, max };
}

/** Each side of a logarithmic box has as many steps. Times these, they count the cells of a Morton curve, which are cubes. */
export const cellsPerStep = (box: Bounds): Vec3 => scale(size(box), 1 / (longestSide(box) || 1));

/** Of a splat's largest face. */
export function logAreaAt(logScales: Float32Array, splat: number): number {
  const a = logScales[3 * splat];
  const b = logScales[3 * splat + 1];
  const c = logScales[3 * splat + 2];
  return a + b + c - Math.min(a, b, c);
}

export interface SogQuantiser extends Quantiser {
  /** 1, unless some splats have an opaque core. */
  readonly mostOpacity: number;
  /** Comes first. It spreads the steps of positions over `box`, and orders the splats along a Morton curve through those. */
  arrange(box: Bounds): void;
  /** Comes before `histogram` and `palette`. It works out how much each splat's errors show. */
  weigh(middleLogArea: number): void;
  /** Rows of SH, at most `most` unless the splats came with a palette. It gives each splat its label. */
  palette(most: number, onProgress: (share: number) => void): Promise<Float32Array>;
  /** The column's 256 or fewer different values, if it has no more and knows them exactly. Its texels then need no codes. */
  exactCodebook(column: 'colors' | 'scales'): number[] | undefined;
  histogram(column: CodedColumn): Promise<Histogram>;
  /** A word of RGBA for each splat, in their order. `codeOfBin` is for a coded column. */
  texels(picture: SogPicture, codeOfBin?: Uint32Array<ArrayBuffer>): Promise<Uint32Array<ArrayBuffer>>;
}

export interface SpzQuantiser extends Quantiser {
  /** The file's bytes behind its header, in parts that each lie within one column. The splats keep their order. */
  columns(fractionalBits: number): AsyncIterable<Uint8Array<ArrayBuffer>>;
}

/** What a splat takes of each column: position, opacity, colour, scales, rotation and SH. */
export const spzColumnBytes = (degree: ShDegree): number[] => [9, 1, 3, 3, 4, shValueCount(degree)];

/** An SPZ multiplies the zeroth SH coefficient by this. */
export const SPZ_COLOR_SCALE = 0.15;

/** What a file is to hold of some sets of splats. */
export interface QuantiserLayout {
  /** For each set, to the file's axes. */
  readonly transforms: readonly Mat4[];
  readonly shDegree: ShDegree;
  /** There is one set, and its palette is written as it is. */
  readonly keepsPalette: boolean;
  /** For a SOG: the splats stay in their order. */
  readonly keepsOrder?: boolean;
}

/** Some sets of splats that are on the GPU. */
export interface GpuQuantisers {
  sog(layout: QuantiserLayout): Promise<SogQuantiser>;
  spz(layout: QuantiserLayout): Promise<SpzQuantiser>;
}
