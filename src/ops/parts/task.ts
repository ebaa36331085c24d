/** Splitting and joining, as they run in a worker. */
import { naming } from '../../formats/format-error.ts';
import type { AssetFiles } from '../../formats/source.ts';
import type { Moment } from '../../geometry/animation/posed-model.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { arrange, partState, withHiddenRevealed, type ModelEdits } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import { outermostParts, type PartId } from '../../geometry/models/parts.ts';
import { newPartIds, partsWithMeshes, stillHidden, withoutEmptyParts } from '../../geometry/models/renumber-parts.ts';
import { shownModel, type Showing } from '../../geometry/models/shown-model.ts';
import { modelsAsGlb } from '../export-model.ts';
import { joinParts } from './join.ts';
import type { RestructuredFile, Restructuring } from './restructured.ts';
import { splitParts } from './split.ts';
import { restructureGltf } from './within-gltf.ts';

/** It works on the parts in `only` that are shown, and keeps the others as they are. */
export interface RestructureTask extends Showing {
  readonly operation: Restructuring['operation'];
  readonly asset: AssetFiles;
  readonly model: Model;
}

export interface RestructureOutcome extends Omit<RestructuredFile, 'newFromOld' | 'variant'> {
  /** They hide what was hidden, and choose the variant. All other edits are part of the file. */
  readonly edits: ModelEdits;
}

/** For formats other than glTF. An animated model is taken at `moment`, and stands still afterwards. */
async function restructureModel(
  model: Model,
  { operation, edits, isWanted, target }: Restructuring,
  moment: Moment | undefined,
): Promise<RestructuredFile> {
  const source = shownModel(model, { edits: withHiddenRevealed(edits), moment });
  const result = operation === 'split' ? splitParts(source, isWanted) : joinParts(source, isWanted, target);
  const written = newPartIds(partsWithMeshes(result.model));
  return {
    glb: await modelsAsGlb([{ model: withoutEmptyParts(result.model), transform: IDENTITY }]),
    newFromOld: result.newFromOld.map((id) => written[id]),
    made: result.made.map((id) => written[id]),
    warnings: model.rig ? ['The copy has the pose on screen, and no animation.'] : [],
  };
}

export function runRestructureTask({
  operation,
  asset,
  model,
  edits = {},
  only,
  moment,
}: RestructureTask): Promise<RestructureOutcome> {
  return naming(asset.name, async () => {
    const arrangement = arrange(model, { parts: edits.parts }, only);
    const isWanted = (part: PartId): boolean => partState(arrangement, part).shown;
    const target = outermostParts(model.parts, only ?? [...model.parts.keys()]).find(isWanted) ?? 0;
    const wish = { operation, edits, isWanted, target };
    const { newFromOld, variant, ...file } =
      (await restructureGltf(asset, model, wish)) ?? (await restructureModel(model, wish, moment));
    return { ...file, edits: { parts: stillHidden(edits.parts, newFromOld), variant } };
  });
}
