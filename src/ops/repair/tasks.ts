/** Repairs, cuts and booleans as they run in a worker. Each gives GLBs in the model's own coordinates. */
import { FormatError, naming } from '../../formats/format-error.ts';
import type { AssetFiles } from '../../formats/source.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { mergedOrigin } from '../../geometry/meshes/merge-triangles.ts';
import type { BooleanOperation } from '../../geometry/meshes/repair-request.ts';
import { arrange, partState, withHiddenRevealed, type ModelEdits } from '../../geometry/models/arrange.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import { movedModel, type Model } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { newPartIds, partsWithMeshes, stillHidden, withoutEmptyParts } from '../../geometry/models/renumber-parts.ts';
import { shownModel, type Showing } from '../../geometry/models/shown-model.ts';
import { modelsAsGlb } from '../export-model.ts';
import { asOneGltf, type GltfFile } from '../gltf-export/gltf-edit.ts';
import { repairGltf } from './gltf/repair.ts';
import {
  canBeJoined,
  isGltfAtRest,
  shapedGltf,
  shownGltf,
  unitedGltf,
  type ShapeInput,
  type Warn,
} from './gltf/shape.ts';
import { isUnchanged, listHoles, repairModel, type Hole, type RepairFigures, type RepairWork } from './repair-model.ts';
import { combineModels, cutModel, shapedModel, type NamedSolid, type Plane, type Shaped } from './solids.ts';

/** It works on the parts in `only` that are shown, and keeps the others as they are. */
export interface RepairTask extends Showing, NamedSolid {
  readonly work: RepairWork;
  /** With these, a glTF is mended at rest within its own file. `moment` then only tells which holes or shell are meant. */
  readonly asset?: AssetFiles;
}

export interface RepairOutcome {
  readonly figures: RepairFigures;
  /** Absent if nothing changed. */
  readonly glb?: Blob;
  /** They hide what was hidden, and choose the variant. All other edits are part of the file. */
  readonly edits?: ModelEdits;
  /** By part of the source, its id in the result, or -1. */
  readonly newFromOld?: ArrayLike<PartId>;
  /** Whether the result has the clips of the source. */
  readonly isWithinFile: boolean;
  readonly warnings: readonly string[];
}

const glbOf = (model: Model): Promise<Blob> => modelsAsGlb([{ model: withoutEmptyParts(model), transform: IDENTITY }]);

export function runRepairTask(
  { name, asset, model: given, edits = {}, only, moment, work }: RepairTask,
  onProgress?: (share: number) => void,
): Promise<RepairOutcome> {
  return naming(name, async () => {
    const file = asset && (await asOneGltf(asset, given));
    const model = file?.model ?? given;
    const arrangement = arrange(model, { parts: edits.parts }, only);
    const options = { isWanted: (part: PartId) => partState(arrangement, part).shown, onProgress };
    const seen = shownModel(model, { edits: withHiddenRevealed(edits), moment });
    if (file) {
      const atRest = moment ? shownModel(model, { edits: withHiddenRevealed(edits) }) : seen;
      const { figures, result, warnings } = await repairGltf(file, atRest, work, {
        ...options,
        edits,
        seen: moment && seen,
      });
      const left = result && { parts: stillHidden(edits.parts, result.newFromOld), variant: edits.variant };
      return { figures, glb: result?.glb, edits: left, newFromOld: result?.newFromOld, isWithinFile: true, warnings };
    }
    const { model: result, figures } = await repairModel(seen, work, options);
    const [newFromOld, common] = [newPartIds(partsWithMeshes(result)), { figures, isWithinFile: false, warnings: [] }];
    if (isUnchanged(figures)) return common;
    return { ...common, glb: await glbOf(result), edits: { parts: stillHidden(edits.parts, newFromOld) }, newFromOld };
  });
}

export interface HolesTask extends NamedSolid {
  readonly most?: number;
}

export const runHolesTask = ({ name, model, most }: HolesTask): Promise<Hole[]> =>
  naming(name, async () => listHoles(model, most));

export interface ShapeTask {
  /** A plane cuts only the first. */
  readonly inputs: readonly ShapeInput[];
  readonly work: Plane | BooleanOperation;
}

export interface ShapedFile extends Omit<Shaped, 'changes'> {
  readonly glb: Blob;
  readonly warnings: readonly string[];
}

/** The files that the result is written within: all for a union, and otherwise the first. There are none if it is written anew. */
async function filesFor({ inputs, work }: ShapeTask, solids: readonly NamedSolid[], warn: Warn): Promise<GltfFile[]> {
  if (work !== 'unite') return isGltfAtRest(inputs[0]) ? [await shownGltf(inputs[0], warn)] : [];
  // A joined mesh is stored about zero, which would round map coordinates.
  const isFar = mergedOrigin(joinModels(solids.map(({ model }) => model)), 'triangles').some(Boolean);
  if (isFar || !inputs.some(isGltfAtRest)) return [];
  const files = await Promise.all(inputs.map((input) => shownGltf(input, warn)));
  return files.every(canBeJoined) ? files : [];
}

async function shapeFiles(task: ShapeTask): Promise<ShapedFile[]> {
  const [{ inputs, work }, warnings] = [task, new Set<string>()];
  const warn = (message: string): void => void warnings.add(message);
  const shown = inputs.map(({ name, model, transform, ...showing }) => {
    const still = { ...shownModel(model, showing), rig: undefined };
    return { name, model: transform ? movedModel(still, transform) : still };
  });
  const files = await filesFor(task, shown, warn);
  const solids = shown.map(({ name, model }, at) => ({ name, model: files[at]?.model ?? model }));
  const shapes = typeof work === 'string' ? [await combineModels(work, solids)] : await cutModel(solids[0], work);
  const write = (shaped: Shaped): Promise<Blob> => {
    if (files.length === 0) return glbOf(shapedModel(shaped, work));
    return work === 'unite' ? unitedGltf(files, shaped, inputs[0].name, warn) : shapedGltf(files[0], shaped, warn);
  };
  if (files.length === 0 && inputs[0].model.rig) warn('The result has the pose on screen, and no animation.');
  const written: ShapedFile[] = [];
  for (const shaped of shapes) {
    const [{ triangles, volume, intersectingFaces }, glb] = [shaped, await write(shaped)];
    written.push({ triangles, volume, intersectingFaces, glb, warnings: [...warnings] });
  }
  return written;
}

export async function runShapeTask(task: ShapeTask): Promise<ShapedFile[]> {
  // A refusal of one of the other inputs keeps that one's name alone.
  const files = await naming(task.inputs[0].name, () =>
    shapeFiles(task).catch((error: unknown) => (error instanceof FormatError ? error : Promise.reject(error))),
  );
  if (files instanceof FormatError) throw files;
  return files;
}
