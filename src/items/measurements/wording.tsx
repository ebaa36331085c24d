import { Box, Diameter, DraftingCompass, Pentagon, Ruler, type LucideIcon } from 'lucide-react';
import type { Scene } from '../../scene/document.ts';
import { formatLength, formatNumber } from '../../ui/format.ts';
import { workbench } from '../../ui/page-workbench.ts';
import type { Measurement, MeasurementKind } from './kind.ts';
import { measure } from './measure.ts';

export const MEASUREMENT_ICONS: Readonly<Record<MeasurementKind, LucideIcon>> = {
  distance: Ruler,
  angle: DraftingCompass,
  diameter: Diameter,
  area: Pentagon,
  volume: Box,
};

/** Such as "1.25 m" or "90°". */
export function formatMeasurement(scene: Scene, measurement: Measurement): string {
  const measured = measure({ scene, models: workbench.runtime.models }, measurement);
  // A small part in metres has an area and a volume that `formatNumber` would take for rounding.
  const inPower = (value: number, power: string): string =>
    `${value < 1e-6 ? Number(value.toPrecision(4)) : formatNumber(value)} ${scene.unit ?? 'units'}${power}`;
  if ('distance' in measured) return formatLength(measured.distance, scene.unit);
  if ('diameter' in measured) return `Ø ${formatLength(measured.diameter, scene.unit)}`;
  if ('area' in measured) return inPower(measured.area, '²');
  return 'volume' in measured ? inPower(measured.volume, '³') : `${Number(measured.degrees.toFixed(1))}°`;
}
