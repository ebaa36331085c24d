import { z } from 'zod';

export const LIMITS = {
  nodes: 10_000,
  /** Each of groups, lights, notes, measurements and saved views. */
  itemsOfAKind: 10_000,
  filesPerAsset: 10_000,
  filesPerStreamedAsset: 100_000,
  nameLength: 1_000,
  textLength: 10_000,
  pathLength: 4_096,
  urlLength: 16_384,
  partId: 100_000_000,
  /** Of one node. */
  editedParts: 1_000_000,
  explode: 10,
  measuredPoints: 256,
  recipePoints: 1_000,
  /** Of coordinates and scales. Their products must stay finite in single precision. */
  magnitude: 1e15,
} as const;

export const mostFilesOf = ({ options }: { readonly options?: { readonly streamed?: boolean } }): number =>
  options?.streamed ? LIMITS.filesPerStreamedAsset : LIMITS.filesPerAsset;

export const id = z.string().regex(/^[a-z0-9]{1,32}$/, 'must be 1 to 32 lower-case letters and digits');
export const name = z.string().min(1).max(LIMITS.nameLength);
export const coordinate = z.number().min(-LIMITS.magnitude).max(LIMITS.magnitude);
export const magnitude = z.number().min(0).max(LIMITS.magnitude);
export const share = z.number().min(0).max(1);
export const vec3 = z.tuple([coordinate, coordinate, coordinate]).readonly();
export const direction = vec3.refine((parts) => Math.abs(Math.hypot(...parts) - 1) < 1e-3, 'must have length 1');

/** Linear. */
export const color = z.tuple([share, share, share]).readonly();

export const quaternion = z
  .tuple([z.number(), z.number(), z.number(), z.number()])
  .refine((parts) => Math.abs(Math.hypot(...parts) - 1) < 1e-3, 'must be a unit quaternion')
  .readonly();

const factor = coordinate.refine((value) => Math.abs(value) >= 1 / LIMITS.magnitude, 'must not be zero');

/** Scale, then rotate, then move. */
export const transformFields = {
  /** An object is scaled, then rotated, and then moved here. */
  position: vec3,
  /** A unit quaternion, as x, y, z and w. An object's includes the turn that stands its file upright. */
  rotation: quaternion,
  /** Along the file's own axes. A factor may be negative, but not zero. */
  scale: z.tuple([factor, factor, factor]).readonly(),
};

/** Items with ids of their own. A document may leave an empty list out. */
export function listOf<Item extends { readonly id: string }>(
  item: z.ZodType<Item>,
  most: number = LIMITS.itemsOfAKind,
): z.ZodType<readonly Item[]> {
  return z
    .array(item)
    .max(most)
    .refine((items) => new Set(items.map((one) => one.id)).size === items.length, 'two have the same id')
    .readonly()
    .default([]);
}
