import type { ModelEdits } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';

/** A model with another tree, that looks as it did. */
export interface Restructured {
  readonly model: Model;
  readonly newFromOld: readonly PartId[];
  /** The pieces, or the part that the others were joined into. */
  readonly made: readonly PartId[];
}

/** What is to be done, and to which parts. */
export interface Restructuring {
  readonly operation: 'split' | 'join';
  readonly edits: ModelEdits;
  readonly isWanted: (part: PartId) => boolean;
  /** The part that the others are joined into. */
  readonly target: PartId;
}

/** A `Restructured` model as a GLB in the model's own coordinates. A part that has gone has the new id `NO_PART`. */
export interface RestructuredFile extends Omit<Restructured, 'model'> {
  readonly glb: Blob;
  /** The one to choose, if the file still has variants. */
  readonly variant?: string;
  readonly warnings: readonly string[];
}
