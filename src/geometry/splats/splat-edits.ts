/** What can be done to splats without changing their files. The GPU and the CPU both apply these. */
import * as masks from './mask.ts';
import type { Mask } from './mask.ts';
import * as mat4 from '../maths/mat4.ts';
import * as quat from '../maths/quat.ts';
import * as vec3 from '../maths/vec3.ts';

export interface ColorAdjustment {
  /** In stops. */
  readonly brightness: number;
  readonly contrast: number;
  readonly saturation: number;
  /** In degrees round the colour wheel: 120 turns red into green. */
  readonly hue: number;
  /** From -1, blue, to 1, amber. */
  readonly temperature: number;
  /** From -1, green, to 1, magenta. */
  readonly tint: number;
  /** A factor. */
  readonly opacity: number;
}

export const NO_ADJUSTMENT: ColorAdjustment = {
  brightness: 0,
  contrast: 1,
  saturation: 1,
  hue: 0,
  temperature: 0,
  tint: 0,
  opacity: 1,
};

export type VolumeShape = 'box' | 'sphere';

/** In the model's coordinates. Without a mask, it acts on every splat. */
export type EditStep<M = Mask> = { readonly mask?: M } & (
  | { readonly kind: 'transform'; readonly matrix: mat4.Mat4 }
  | { readonly kind: 'color'; readonly adjustment: Partial<ColorAdjustment> }
  /** Keeps what `matrix` takes into the cube from -1 to 1, or into the unit sphere. */
  | { readonly kind: 'crop'; readonly shape: VolumeShape; readonly matrix: mat4.Mat4 }
);

/** Masks number the splats of all sets one after another, each set in its file's order. */
export interface SplatEdits<M = Mask> {
  readonly deleted?: M;
  readonly hidden?: M;
  readonly locked?: M;
  /** Those that belong to another object with the same file, after Separate or Duplicate. */
  readonly separated?: M;
  readonly steps: readonly EditStep<M>[];
}

/** The same edits with their masks in another form. */
export function withMasks<From, To>(edits: SplatEdits<From>, convert: (mask: From) => To): SplatEdits<To> {
  const converted = (mask: From | undefined): To | undefined => (mask === undefined ? undefined : convert(mask));
  return {
    deleted: converted(edits.deleted),
    hidden: converted(edits.hidden),
    locked: converted(edits.locked),
    separated: converted(edits.separated),
    steps: edits.steps.map((step) => ({ ...step, mask: converted(step.mask) })),
  };
}

/** The splats that no picture and no export has, crops aside. */
export const removedBy = ({ deleted, hidden, separated }: SplatEdits): Mask | undefined =>
  [deleted, hidden, separated].reduce((all, mask) => (all ? masks.union(all, mask) : mask));

const DISPLAY_GAMMA = 2.2;
const LUMA: vec3.Vec3 = [0.2126, 0.7152, 0.0722];
/** How far a full swing of temperature or tint changes a channel. */
const CAST = 0.3;

/** An affine map of display colours. Its linear part maps SH coefficients too, so it holds from every direction. */
export function colorMatrix(adjustment: Partial<ColorAdjustment>): mat4.Mat4 {
  const { brightness, contrast, saturation, hue, temperature, tint } = { ...NO_ADJUSTMENT, ...adjustment };
  const gains = [1 + CAST * temperature, 1 - CAST * tint, 1 - CAST * temperature];
  const [red, green, blue] = gains.map((gain, channel) => {
    const grey = (1 - saturation) * LUMA[channel];
    const column = vec3.add([grey, grey, grey], vec3.scale(mat4.column(mat4.IDENTITY, channel), saturation));
    return vec3.scale(column, gain * contrast * 2 ** (brightness / DISPLAY_GAMMA));
  });
  // A turn about the line of greys changes every hue alike, and leaves the greys as they are.
  const hueTurn = mat4.compose([0, 0, 0], quat.fromAxisAngle([1, 1, 1], (hue * Math.PI) / 180), [1, 1, 1]);
  return mat4.multiply(mat4.fromColumns(red, green, blue, vec3.scale([0.5, 0.5, 0.5], 1 - contrast)), hueTurn);
}
