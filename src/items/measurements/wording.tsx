import { Box, Diameter, DraftingCompass, Pentagon, Ruler, type LucideIcon } from 'lucide-react';
import type { MeasurementKind } from './kind.ts';

export const MEASUREMENT_ICONS: Readonly<Record<MeasurementKind, LucideIcon>> = {
  distance: Ruler,
  angle: DraftingCompass,
  diameter: Diameter,
  area: Pentagon,
  volume: Box,
};
