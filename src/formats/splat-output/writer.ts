/** What the splat writers share. */
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Credit } from '../../geometry/models/provenance.ts';
import type { SplatStream } from '../../geometry/splats/splats.ts';
import type { Spool } from '../bytes/spool.ts';
import type { Team } from '../team/team.ts';

/**
 * Splats whose number is only known at their end. No block is empty, all values are finite, rotations have unit length,
 * and every block has its `sh`; or with a palette, which only the SOG writer is given, its `shLabels`.
 */
export type SplatRun = Omit<SplatStream, 'count'>;

export type SplatTraits = Pick<SplatRun, 'shDegree' | 'antialiased'>;

export interface WriteContext {
  readonly team: Team;
  spool(): Spool;
  /** Takes the share done, from 0 to 1, of the work that remains once the last block is in. */
  progress(share: number): void;
  warn(message: string): void;
  /** For a SOG. The other formats get theirs once they are written. */
  readonly credits?: readonly Credit[];
}

/** The nearest whole number from 0 to `most`. */
export const quantized = (value: number, most: number): number =>
  value > 0 ? (value < most ? (value + 0.5) | 0 : most) : 0;

/** Which of a quaternion's four components, from `at` on, is largest in size. */
export function largestComponent(rotations: Float32Array, at: number): number {
  let largest = 0;
  for (let i = 1; i < 4; i++) if (Math.abs(rotations[at + i]) > Math.abs(rotations[at + largest])) largest = i;
  return largest;
}

/** The place of a unit quaternion's largest component, followed by the other three in `bits` bits each. */
export function packSmallestThree(rotations: Float32Array, splat: number, bits: number): number {
  const largest = largestComponent(rotations, 4 * splat);
  const factor = Math.sign(rotations[4 * splat + largest]) * Math.SQRT1_2;
  const most = (1 << bits) - 1;
  let word = largest;
  for (let i = 0; i < 4; i++)
    if (i !== largest) word = (word << bits) | quantized((rotations[4 * splat + i] * factor + 0.5) * most, most);
  return word >>> 0;
}

export const farthestOf = ({ min, max }: bounds.Bounds): number => Math.max(...[...min, ...max].map(Math.abs));

/** Says so if a format's steps in position, by default those of single precision, are coarse for the scene's size. */
export function warnOfCoarseness(
  box: bounds.Bounds,
  context: Pick<WriteContext, 'warn'>,
  step = farthestOf(box) * 2 ** -23,
): void {
  const size = bounds.longestSide(box);
  if (!(step > size / 2000 && size > 0)) return;
  context.warn(
    `So far from the origin, this format keeps positions only to ${Number(step.toPrecision(2))} units. Move the splats to the origin, or export a PLY.`,
  );
}
