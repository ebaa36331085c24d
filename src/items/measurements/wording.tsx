import type { Scene } from '../../scene/document.ts';
import { formatLength } from '../../ui/format.ts';
import { workbench } from '../../ui/page-workbench.ts';
import type { Measurement } from './kind.ts';
import { measure } from './measure.ts';

/** Such as "1.25 m" or "90°". */
export function formatMeasurement(scene: Scene, measurement: Measurement): string {
  const measured = measure({ scene, models: workbench.runtime.models }, measurement);
  return 'distance' in measured
    ? formatLength(measured.distance, scene.unit)
    : `${Number(measured.degrees.toFixed(1))}°`;
}
