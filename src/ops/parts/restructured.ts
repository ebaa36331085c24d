import type { Model } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';

/** A model with another tree, that looks as it did. */
export interface Restructured {
  readonly model: Model;
  readonly newFromOld: readonly PartId[];
  /** The pieces, or the part that the others were joined into. */
  readonly made: readonly PartId[];
}
