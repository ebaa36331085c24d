/** The unit of an export that otherwise keeps its files' coordinates. */
import { MILLIMETRES_PER_METRE } from '../geometry/maths/units.ts';
import type { ExportFormat } from './export-formats.ts';

/** In millimetres. Slicers take an STL to be in millimetres, and glTF is in metres. */
const FIXED_UNITS: Partial<Record<ExportFormat, number>> = {
  stl: 1,
  glb: MILLIMETRES_PER_METRE,
  gltf: MILLIMETRES_PER_METRE,
};

export interface ExportUnits {
  /** What the written file counts in. */
  readonly millimetresPerUnit: number;
  /** For each source. One that declares no unit keeps its coordinates. */
  readonly scales: readonly number[];
}

/** Is given each source's declared unit in millimetres. Other formats keep the unit that all share, or else take the millimetre. */
export function exportUnits(declared: readonly (number | undefined)[], format: ExportFormat): ExportUnits {
  const [first = 1, ...others] = new Set(declared.map((unit) => unit ?? 1));
  const millimetresPerUnit = FIXED_UNITS[format] ?? (others.length === 0 ? first : 1);
  return { millimetresPerUnit, scales: declared.map((unit) => (unit ? unit / millimetresPerUnit : 1)) };
}
