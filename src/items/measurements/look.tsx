import { lazy } from 'react';
import type { ItemLook } from '../../ui/item-looks.ts';
import { workbench } from '../../ui/page-workbench.ts';
import { kindOfMeasurement, type Measurement } from './kind.ts';
import { formatMeasurement, labelPoint } from './measure.ts';
import { MEASUREMENT_ICONS } from './wording.tsx';

export const LOOK: ItemLook<Measurement> = {
  icon: (value) => MEASUREMENT_ICONS[kindOfMeasurement(value)],
  detail: (value) => formatMeasurement(workbench.runtime, value),
  pin(value) {
    const point = labelPoint(workbench.runtime, value);
    return { kind: 'measurement', point, face: formatMeasurement(workbench.runtime, value) };
  },
  Inspector: lazy(() => import('./inspector.tsx')),
};
