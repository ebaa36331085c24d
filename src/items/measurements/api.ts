import type { NodeId } from '../../scene/document.ts';
import { valueIn, type ItemId } from '../../scene/items.ts';
import type { Anchor } from '../../scene/schema/anchor.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { addMeasurement, calibrate } from './actions.ts';
import { measure, type Measure } from './measure.ts';

/** Measurements. */
export interface MeasurementsApi {
  /** Adds a measurement, and returns its id. Without a `kind`, two points give a distance and three an angle. */
  addMeasurement(points: readonly Anchor[], kind?: 'diameter' | 'area'): ItemId;
  /** Adds a measurement of the volume of the closed part at a point, and returns its id. */
  measureVolume(at: Anchor & { readonly node: NodeId }): Promise<ItemId>;
  /** Returns a measurement's value, in the scene's unit or in degrees. */
  measurement(id: ItemId): Measure;
  /** Scales the objects that a distance is pinned to, so that the distance becomes `length`. */
  calibrate(id: ItemId, length: number): void;
}

declare module '../../workbench/api/item-apis.ts' {
  interface ItemApis extends MeasurementsApi {}
}

export const api = (workbench: Workbench): MeasurementsApi => ({
  addMeasurement: (points, kind) => addMeasurement(workbench, points, kind),
  measureVolume: (at) =>
    workbench.jobs.track(import('./part-measures.ts').then(({ measureVolume }) => measureVolume(workbench, at))),
  measurement: (id) => measure(workbench.runtime, valueIn(workbench.scene, 'measurements', id)),
  calibrate: (id, length) => calibrate(workbench, id, length),
});
