import type { Bounds } from '../maths/bounds.ts';
import type { Mat4 } from '../maths/mat4.ts';
import type { UpAxis } from '../models/model.ts';
import type { InPart } from '../models/parts.ts';
import type { Vec3 } from '../maths/vec3.ts';

export type ShDegree = 0 | 1 | 2 | 3;

/** The zeroth spherical harmonic: a splat's base colour is `SH_DC * dc + 0.5`. */
export const SH_DC = 0.28209479177387814;

/** Values per splat beyond the base colour: 0, 9, 24 or 45. */
export const shValueCount = (degree: ShDegree): number => 3 * ((degree + 1) ** 2 - 1);

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** Small enough for a block's floats to stay in the processor's cache until they are packed. */
export const SPLATS_PER_BLOCK = 16384;

/** A run of splats as plain floats, in the axes of the trainers' PLY. Readers yield these and writers take them. */
export interface SplatBlock {
  readonly count: number;
  /** x, y, z. Doubles where the file has them. */
  readonly positions: Float32Array | Float64Array;
  /** Natural logarithms of the three standard deviations. */
  readonly logScales: Float32Array;
  /** w, x, y, z, of any length. */
  readonly rotations: Float32Array;
  /** 0 to 1, after the sigmoid; or up to `MAX_OPACITY` where the stream `hasCores`. */
  readonly opacities: Float32Array;
  /** The zeroth SH coefficient of red, green and blue. */
  readonly dc: Float32Array;
  /** `shValueCount` values per splat, coefficient by coefficient: r, g, b, r, g, b... Absent with a palette. */
  readonly sh?: Float32Array;
  /** Each splat's row of the palette. */
  readonly shLabels?: Uint16Array;
}

/** The splats of one file, in its own order, a block at a time so that they are never all held as floats. */
export interface SplatStream extends InPart {
  readonly count: number;
  readonly shDegree: ShDegree;
  /** Rows laid out like `SplatBlock.sh`, shared by many splats. */
  readonly shPalette?: Float32Array;
  /** The file says that they were trained with Mip-Splatting's filter. */
  readonly antialiased?: boolean;
  /** Some may have an opacity above 1; see `splat-opacity.ts`. */
  readonly hasCores?: boolean;
  /** The one that the file declares. The trainers' is -Y. */
  readonly upAxis?: UpAxis;
  /** To the axes in which the first release read this file, if those differ. Scenes stored by it depend on them. */
  readonly formerAxes?: Mat4;
  /** How many splats of hidden nodes lie just before these in the file, and just after; see `former-numbers.ts`. */
  readonly hiddenAround?: readonly [number, number];
  readonly blocks: AsyncIterable<SplatBlock> | Iterable<SplatBlock>;
}

/** A page's largest array, its SH at degree 3, then stays under WebGPU's default 128 MiB per binding. */
export const SPLATS_PER_PAGE = 1 << 20;

/** Splats as the GPU reads them; `pack-splats.ts` writes the bits and `shaders/splats/stored.wesl` reads them. */
export interface SplatPage {
  readonly count: number;
  /** Four words per splat: x, y, z as floats, then the largest log scale and the opacity in 16 bits each. */
  readonly centers: Uint32Array<ArrayBuffer>;
  /** Five words per splat: the rotation, the other two log scales, the base colour, the palette row. */
  readonly shapes: Uint32Array<ArrayBuffer>;
  /** Rows of half floats, each padded to 16 bytes: one per splat, or the palette, which pages share. */
  readonly sh: Uint16Array<ArrayBuffer>;
  /** The same rows as `code-sh.ts` writes them, where the file is quantised and they are large. */
  readonly codedSh?: Uint32Array<ArrayBuffer>;
}

export interface Splats extends InPart {
  /** Without the dropped ones. Those keep their place in the pages, fully transparent, so indices are the file's. */
  readonly count: number;
  /** Splats whose position, scale or rotation was not a number. */
  readonly dropped: number;
  readonly shDegree: ShDegree;
  readonly hasPalette: boolean;
  readonly antialiased?: boolean;
  /** Some have an opacity above 1. */
  readonly hasCores?: boolean;
  readonly upAxis?: UpAxis;
  readonly formerAxes?: SplatStream['formerAxes'];
  readonly hiddenAround?: SplatStream['hiddenAround'];
  readonly pages: readonly SplatPage[];
  /** Added to the stored positions. Zero unless the scene lies far from the origin. */
  readonly origin: Vec3;
  /** Of the centres. */
  readonly bounds: Bounds;
  /** Of the centres, without the outermost 2% on each side of each axis. */
  readonly coreBounds: Bounds;
}
