import { FAULT_KINDS, type FaultKind } from './faults.ts';

export const HOLE_FILLS = ['auto', 'smooth', 'flat', 'none'] as const;

/** `auto` carries a curved surface on across a hole, and closes the end of a wall flat. `none` only welds cracks. */
export type HoleFill = (typeof HOLE_FILLS)[number];

/** Thickening a wall changes the design, so it is done only when asked for. */
export const USUAL_FAULTS: readonly FaultKind[] = FAULT_KINDS.filter((kind) => kind !== 'thinFaces');

export const BOOLEANS = ['unite', 'subtract', 'intersect'] as const;

export type BooleanOperation = (typeof BOOLEANS)[number];

/** What a local repair is to do. Lengths are in the units of the object's file. */
export interface RepairRequest {
  /** By default all but `thinFaces`, or none if `holes` is given. */
  readonly faults?: readonly FaultKind[];
  /** Fills these, by their places in the list of holes. */
  readonly holes?: readonly number[];
  readonly fill?: HoleFill;
  /** The widest crack to weld. By default 1/1000 of the longest side. */
  readonly gap?: number;
  /** What thin walls and lone sheets are given. By default 1/200 of the longest side, to one digit. */
  readonly thickness?: number;
}

/** A millimetre of a print that fills a common printer. */
export const usualThinWall = (longestSide: number): number => Number((longestSide / 200).toPrecision(1));

export function checkRepairRequest({ faults, holes, fill = 'auto', gap = 0, thickness = 1 }: RepairRequest): void {
  if (faults !== undefined && !(Array.isArray(faults) && faults.every((kind) => FAULT_KINDS.includes(kind))))
    throw new RangeError(`faults must be a list of ${FAULT_KINDS.join(', ')}`);
  if (holes !== undefined && !(Array.isArray(holes) && holes.every((hole) => Number.isInteger(hole) && hole >= 0)))
    throw new RangeError('holes must be a list of whole numbers from 0');
  if (!HOLE_FILLS.includes(fill)) throw new RangeError(`fill must be one of ${HOLE_FILLS.join(', ')}`);
  if (!(Number.isFinite(gap) && gap >= 0)) throw new RangeError(`gap must be a number from 0, not ${gap}`);
  if (!(Number.isFinite(thickness) && thickness > 0))
    throw new RangeError(`thickness must be a number above 0, not ${thickness}`);
}
