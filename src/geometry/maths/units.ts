/** Keeps the real size of files that declare their unit. */
import * as mat4 from './mat4.ts';
import { movedModel, type Model } from '../models/model.ts';

export const MILLIMETRES_PER_METRE = 1000;

/** Of a volume in cubic units. */
export const millilitresOf = (volume: number, millimetresPerUnit: number): number =>
  (volume * millimetresPerUnit ** 3) / 1000;

export const scaling = (factor: number): mat4.Mat4 => mat4.compose([0, 0, 0], [0, 0, 0, 1], [factor, factor, factor]);

/** What brings a model to the unit of another. A file that declares none is taken to be in millimetres. */
export const unitRatio = (model: Model, to: Model): number =>
  (model.millimetresPerUnit ?? 1) / (to.millimetresPerUnit ?? 1);

/** The same meshes at their real size, counted in the unit of another model. */
export function inUnitOf(model: Model, other: Model): Model {
  const ratio = unitRatio(model, other);
  return ratio === 1 ? model : { ...movedModel(model, scaling(ratio)), millimetresPerUnit: other.millimetresPerUnit };
}
