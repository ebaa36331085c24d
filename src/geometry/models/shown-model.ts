/** The one way in which ops get a model as it is on screen: posed, then arranged. */
import { carriedAt } from '../animation/carried.ts';
import { stillAt, type Moment } from '../animation/posed-model.ts';
import { arrangedModel, type ModelEdits } from './arrange.ts';
import type { Model } from './model.ts';
import type { PartId } from './parts.ts';

/** All that the user has chosen about what a model shows. */
export interface Showing {
  readonly edits?: ModelEdits;
  /** Only these parts, with their descendants. */
  readonly only?: readonly PartId[];
  /** Without one, it is at rest. */
  readonly moment?: Moment;
}

/** The exploded view is a way of looking, so no op works on it. */
export const assembled = ({ parts, variant, material }: ModelEdits = {}): ModelEdits => ({ parts, variant, material });

export const shownModel = (model: Model, { edits, only, moment }: Showing = {}): Model =>
  arrangedModel(moment ? stillAt(model, moment) : model, assembled(edits), only, carriedAt(model, moment));
