import { anchorInWorld } from '../../scene/anchors.ts';
import type { Guiding } from '../../viewport/guides.ts';
import { ACTIVE_COLOR, NEUTRAL_COLOR } from '../../viewport/overlays/palette.ts';
import { paintMeasurement } from '../../viewport/ruler.ts';
import { kindOfMeasurement, type Measurement } from './kind.ts';

export function paintGuide({ workbench, shapes, camera, isSelected }: Guiding, measurement: Measurement): void {
  const inWorld = measurement.points.map((anchor) => anchorInWorld(workbench.runtime, anchor));
  paintMeasurement(shapes, camera, kindOfMeasurement(measurement), inWorld, isSelected ? ACTIVE_COLOR : NEUTRAL_COLOR);
}
