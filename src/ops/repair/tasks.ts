/** Repairs, cuts and booleans as they run in a worker. Each gives GLBs in the model's own coordinates. */
import { FormatError, naming } from '../../formats/format-error.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { BooleanOperation, RepairRequest } from '../../geometry/meshes/repair-request.ts';
import { arrange, partState, type PartEdits } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import {
  newPartIds,
  partsWithMeshes,
  renumberedEdits,
  withoutEmptyParts,
} from '../../geometry/models/renumber-parts.ts';
import { shownModel, type Showing } from '../../geometry/models/shown-model.ts';
import { modelsAsGlb } from '../export-model.ts';
import { listHoles, repairModel, withoutShell, type Hole, type RepairFigures } from './repair-model.ts';
import { combineModels, cutModel, type NamedSolid, type Plane, type Shaped } from './solids.ts';

/** It works on the parts in `only` that are shown, and keeps the others as they are. */
export interface RepairTask extends Showing, NamedSolid {
  readonly work: RepairRequest | { readonly deleteShellAt: Vec3 };
}

export interface RepairOutcome {
  readonly figures: RepairFigures;
  /** Absent if nothing changed. */
  readonly glb?: Blob;
  /** They hide what was hidden. All other edits are part of the file. */
  readonly parts?: PartEdits;
  /** By part of the source, its id in the result, or -1. */
  readonly newFromOld: Int32Array;
}

const glbOf = (model: Model): Promise<Blob> => modelsAsGlb([{ model: withoutEmptyParts(model), transform: IDENTITY }]);

export function runRepairTask(
  { name, model, edits = {}, only, moment, work }: RepairTask,
  onProgress?: (share: number) => void,
): Promise<RepairOutcome> {
  return naming(name, async () => {
    const entries = Object.entries(edits.parts ?? {});
    const revealed = Object.fromEntries(entries.map(([id, edit]) => [id, { ...edit, hidden: false }]));
    const whole = shownModel(model, { edits: { ...edits, parts: revealed }, moment });
    const arrangement = arrange(model, { parts: edits.parts }, only);
    const isWanted = (part: PartId): boolean => partState(arrangement, part).shown;
    const { model: result, figures } =
      'deleteShellAt' in work
        ? withoutShell(whole, work.deleteShellAt, isWanted)
        : await repairModel(whole, work, { isWanted, onProgress });
    const newFromOld = newPartIds(partsWithMeshes(result));
    if (figures.changed === 0 && figures.triangles === figures.kept) return { figures, newFromOld };
    const hidden = Object.fromEntries(entries.flatMap(([id, edit]) => (edit.hidden ? [[id, { hidden: true }]] : [])));
    return { figures, glb: await glbOf(result), parts: renumberedEdits(hidden, newFromOld), newFromOld };
  });
}

export interface HolesTask extends NamedSolid {
  readonly most?: number;
}

export const runHolesTask = ({ name, model, most }: HolesTask): Promise<Hole[]> =>
  naming(name, async () => listHoles(model, most));

export interface ShapeTask {
  /** In the coordinates of the first. A plane cuts only that one. */
  readonly inputs: readonly NamedSolid[];
  readonly work: Plane | BooleanOperation;
}

export interface ShapedFile extends Omit<Shaped, 'model'> {
  readonly glb: Blob;
}

export async function runShapeTask({ inputs, work }: ShapeTask): Promise<ShapedFile[]> {
  const shaping =
    typeof work === 'string' ? async () => [await combineModels(work, inputs)] : () => cutModel(inputs[0], work);
  // A refusal of one of the other inputs keeps that one's name alone.
  const shapes = await naming(inputs[0].name, () =>
    shaping().catch((error: unknown) => (error instanceof FormatError ? error : Promise.reject(error))),
  );
  if (shapes instanceof FormatError) throw shapes;
  return Promise.all(shapes.map(async ({ model, ...figures }) => ({ ...figures, glb: await glbOf(model) })));
}
