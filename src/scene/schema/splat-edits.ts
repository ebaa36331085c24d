import { z } from 'zod';
import { coordinate, id, magnitude } from './values.ts';

export const SPLAT_EDIT_LIMITS = {
  steps: 1_000,
  joined: 1_000,
  /** A mask whose text would be longer becomes an asset. */
  inlineMaskLength: 200,
} as const;

/** A set of a node's splats, by their places in its files: the bytes of `geometry/splats/mask-codec.ts`. */
const maskSchema = z.union([
  z
    .string()
    .max(SPLAT_EDIT_LIMITS.inlineMaskLength)
    .regex(/^[\w-]+$/, 'must be base64url'),
  z.object({ asset: id }).readonly(),
]);

/** The four columns of an affine transform, without the last row. */
const affine = z
  .array(coordinate)
  .length(12)
  .refine(([a, b, c, d, e, f, g, h, i]) => {
    const volume = Math.abs(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g));
    return volume > 1e-30 && volume < 1e30;
  }, 'must neither flatten nor swell beyond measure')
  .readonly();

const signed = z.number().min(-1).max(1);

export const colorAdjustmentSchema = z
  .object({
    /** In stops. */
    brightness: z.number().min(-4).max(4),
    contrast: z.number().min(0).max(4),
    saturation: z.number().min(0).max(4),
    temperature: signed,
    tint: signed,
    opacity: magnitude.max(10),
    /** In degrees round the colour wheel: 120 turns red into green. */
    hue: z.number().min(-180).max(180),
  })
  .partial()
  .readonly();

/** Without a mask, a step acts on every splat. */
const mask = maskSchema.optional();

const stepSchema = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('transform'), mask, matrix: affine }),
    z.object({ kind: z.literal('color'), mask, adjustment: colorAdjustmentSchema }),
    /** Keeps the splats that `matrix` takes into the cube from -1 to 1, or into the unit sphere. */
    z.object({ kind: z.literal('crop'), mask, shape: z.enum(['box', 'sphere']), matrix: affine }),
  ])
  .readonly();

export const splatEditsSchema = z
  .object({
    /** Merged files, whose splats are numbered after the node's own. */
    joined: z
      .array(z.object({ asset: id }).readonly())
      .max(SPLAT_EDIT_LIMITS.joined)
      .readonly(),
    /** This, `hidden` and `locked` are masks, which have a bit for each splat. */
    deleted: maskSchema,
    hidden: maskSchema,
    locked: maskSchema,
    /**
     * Applied in order, in the coordinates of the node's file. A step without a `mask` acts on every splat. A `matrix`
     * is an affine transform, as four columns of three numbers. A crop keeps the splats that its matrix takes into the
     * cube from -1 to 1, or into the unit sphere.
     */
    steps: z.array(stepSchema).max(SPLAT_EDIT_LIMITS.steps).readonly(),
  })
  .partial()
  .readonly();

export type StoredMask = z.infer<typeof maskSchema>;
export type StoredStep = z.infer<typeof stepSchema>;
export type StoredEdits = z.infer<typeof splatEditsSchema>;
