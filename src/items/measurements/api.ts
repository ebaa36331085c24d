import { valueIn, type ItemId } from '../../scene/items.ts';
import type { Anchor } from '../../scene/schema/anchor.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { addMeasurement, calibrate } from './actions.ts';
import { measure, type Measure } from './measure.ts';

export interface MeasurementsApi {
  addMeasurement(points: readonly Anchor[]): ItemId;
  measurement(id: ItemId): Measure;
  calibrate(id: ItemId, length: number): void;
}

export const measurementsApi = (workbench: Workbench): MeasurementsApi => ({
  addMeasurement: (points) => addMeasurement(workbench, points),
  measurement: (id) => measure(workbench.runtime, valueIn(workbench.scene, 'measurements', id)),
  calibrate: (id, length) => calibrate(workbench, id, length),
});
