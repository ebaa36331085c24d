/** Splitting and joining, as they run in a worker. Each gives a GLB in the model's own coordinates. */
import { naming } from '../../formats/format-error.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { arrange, partState, type PartEdits } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import { outermostParts, type PartId } from '../../geometry/models/parts.ts';
import {
  newPartIds,
  partsWithMeshes,
  renumberedEdits,
  withoutEmptyParts,
} from '../../geometry/models/renumber-parts.ts';
import { shownModel, type Showing } from '../../geometry/models/shown-model.ts';
import { modelsAsGlb } from '../export-model.ts';
import { joinParts } from './join.ts';
import { splitParts } from './split.ts';

/** It works on the parts in `only` that are shown, and keeps the others as they are. */
export interface RestructureTask extends Showing {
  readonly operation: 'split' | 'join';
  /** For a refusal. */
  readonly name: string;
  readonly model: Model;
}

export interface RestructureOutcome {
  readonly glb: Blob;
  /** They hide what was hidden. All other edits are part of the file. */
  readonly parts?: PartEdits;
  /** The pieces, or the part that the others were joined into. */
  readonly made: readonly PartId[];
}

export function runRestructureTask({
  operation,
  name,
  model,
  edits = {},
  only,
  moment,
}: RestructureTask): Promise<RestructureOutcome> {
  return naming(name, async () => {
    const entries = Object.entries(edits.parts ?? {});
    const revealed = Object.fromEntries(entries.map(([id, edit]) => [id, { ...edit, hidden: false }]));
    const source = shownModel(model, { edits: { ...edits, parts: revealed }, moment });
    const arrangement = arrange(model, { parts: edits.parts }, only);
    const isWanted = (part: PartId): boolean => partState(arrangement, part).shown;
    const target = outermostParts(model.parts, only ?? [...model.parts.keys()]).find(isWanted) ?? 0;
    const result = operation === 'split' ? splitParts(source, isWanted) : joinParts(source, isWanted, target);

    const written = newPartIds(partsWithMeshes(result.model));
    const hidden = Object.fromEntries(entries.flatMap(([id, edit]) => (edit.hidden ? [[id, { hidden: true }]] : [])));
    return {
      glb: await modelsAsGlb([{ model: withoutEmptyParts(result.model), transform: IDENTITY }]),
      parts: renumberedEdits(
        hidden,
        result.newFromOld.map((id) => written[id]),
      ),
      made: result.made.map((id) => written[id]),
    };
  });
}
