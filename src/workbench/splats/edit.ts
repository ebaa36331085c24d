/** What can be done to the selected splats within their objects. Most give how many splats they changed. */
import { z } from 'zod';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { NO_ADJUSTMENT, removedBy, type ColorAdjustment, type EditStep } from '../../geometry/splats/splat-edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { checked } from '../../scene/parse.ts';
import { colorAdjustmentSchema } from '../../scene/schema/splat-edits.ts';
import type { Workbench } from '../workbench.ts';
import { withEditTargets } from './edit-targets.ts';
import { volumeSchema, worldFromUnit, type SplatVolume } from './region.ts';
import { reclaimable } from './separated.ts';
import { commit, selectedCount, withTargets, type EditTarget, type Outcome, type TargetOptions } from './targets.ts';

type Flag = 'deleted' | 'hidden' | 'locked';

const withSelection = (targets: readonly EditTarget[]): EditTarget[] => targets.filter(({ selection }) => selection);

function flagSelected(workbench: Workbench, label: string, flag: Flag, options: TargetOptions): Promise<number> {
  return withEditTargets(workbench, options, (targets) => {
    const outcomes = withSelection(targets).map((target): Outcome => {
      return { target, edits: { [flag]: masks.union(target.selection!, target.edits[flag]) }, selection: undefined };
    });
    commit(workbench, label, outcomes);
    return selectedCount(targets);
  });
}

function unflagAll(workbench: Workbench, label: string, flag: Flag, options: TargetOptions): Promise<void> {
  return withEditTargets(workbench, options, (targets) =>
    commit(
      workbench,
      label,
      targets.map((target) => ({ target, edits: { [flag]: undefined }, selection: target.selection })),
    ),
  );
}

/** Takes back every deletion and crop. Splats that belong to another object stay there. */
export function restoreSplats(workbench: Workbench, options: TargetOptions = {}): Promise<void> {
  return withEditTargets(workbench, options, async (targets) => {
    const reclaimed = await reclaimable(workbench, targets);
    const outcomes = targets.map((target, index): Outcome => {
      const steps = target.edits.steps.filter(({ kind }) => kind !== 'crop');
      const { separated: before } = target.edits;
      const separated = before && masks.without(before, reclaimed[index]);
      return { target, edits: { deleted: undefined, separated, steps }, selection: target.selection };
    });
    commit(workbench, 'Restore splats', outcomes);
  });
}

export const deleteSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<number> =>
  flagSelected(workbench, 'Delete splats', 'deleted', options);
export const hideSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<number> =>
  flagSelected(workbench, 'Hide splats', 'hidden', options);
export const lockSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<number> =>
  flagSelected(workbench, 'Lock splats', 'locked', options);
export const unhideSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<void> =>
  unflagAll(workbench, 'Unhide splats', 'hidden', options);
export const unlockSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<void> =>
  unflagAll(workbench, 'Unlock splats', 'locked', options);

/** The mask of a step that acts on a whole object but for the splats that are locked or hidden. */
function unguarded({ edits: { locked, hidden } }: EditTarget): masks.Mask | undefined {
  const guarded = removedBy({ deleted: locked, hidden, steps: [] });
  return guarded && masks.complement(guarded);
}

/** Removes what lies outside a box or a sphere. Only that volume is stored. */
export function cropSplats(workbench: Workbench, given: SplatVolume, options: TargetOptions = {}): Promise<void> {
  return withEditTargets(workbench, options, (targets) => {
    const volume = checked(volumeSchema, given, 'Cannot crop');
    const outcomes = targets.map((target): Outcome => {
      const matrix = mat4.multiply(mat4.invert(worldFromUnit(volume)), target.worldFromModel);
      const step: EditStep = { kind: 'crop', shape: volume.shape, matrix, mask: unguarded(target) };
      return { target, edits: { steps: [...target.edits.steps, step] }, selection: undefined };
    });
    commit(workbench, 'Crop splats', outcomes);
  });
}

/** The last step, if it is of this kind and on the same splats. A further one is folded into it, so that drags add none. */
function openStep<Kind extends EditStep['kind']>(
  { edits }: EditTarget,
  kind: Kind,
  mask: masks.Mask | undefined,
): Extract<EditStep, { kind: Kind }> | undefined {
  const last = edits.steps.at(-1);
  return last?.kind === kind && masks.equal(last.mask, mask) ? (last as Extract<EditStep, { kind: Kind }>) : undefined;
}

const closedSteps = ({ edits }: EditTarget, open: EditStep | undefined): readonly EditStep[] =>
  open ? edits.steps.slice(0, -1) : edits.steps;

/** Moves the selected splats by an affine transform of the world. Their shapes and their SH go along. */
export function transformSplats(
  workbench: Workbench,
  change: mat4.Mat4,
  options: TargetOptions & EditOptions = {},
): Promise<number> {
  return withTargets(workbench, options, (targets) => {
    const given = checked(z.array(z.number()).length(16), change, 'Cannot transform splats');
    const outcomes = withSelection(targets).map((target): Outcome => {
      const { worldFromModel, selection } = target;
      const open = openStep(target, 'transform', selection);
      const matrix = [mat4.invert(worldFromModel), given, worldFromModel, open?.matrix ?? mat4.IDENTITY].reduce(
        mat4.multiply,
      );
      const step: EditStep = { kind: 'transform', matrix, mask: open?.mask ?? selection };
      return { target, edits: { steps: [...closedSteps(target, open), step] }, selection };
    });
    commit(workbench, 'Transform splats', outcomes, options);
    return selectedCount(targets);
  });
}

/** The selected splats, or with none selected, all. */
function toRecolor(targets: readonly EditTarget[]): { target: EditTarget; mask: masks.Mask | undefined }[] {
  const selected = withSelection(targets);
  return (selected.length > 0 ? selected : targets).map((target) => ({
    target,
    mask: target.selection ?? unguarded(target),
  }));
}

/** The values that `adjustSplatColor` would amend. */
export function currentAdjustment(targets: readonly EditTarget[]): ColorAdjustment {
  const [first] = toRecolor(targets);
  return { ...NO_ADJUSTMENT, ...(first && openStep(first.target, 'color', first.mask)?.adjustment) };
}

/** Straight after another adjustment of the same splats, it amends that one's values, as its sliders do. */
export function adjustSplatColor(
  workbench: Workbench,
  given: Partial<ColorAdjustment>,
  options: TargetOptions & EditOptions = {},
): Promise<void> {
  return withEditTargets(workbench, options, (targets) => {
    const patch = checked(colorAdjustmentSchema, given, 'Cannot adjust colour');
    const outcomes = toRecolor(targets).map(({ target, mask }): Outcome => {
      const open = openStep(target, 'color', mask);
      const values = Object.entries({ ...open?.adjustment, ...patch }).filter(
        ([name, value]) => value !== undefined && value !== NO_ADJUSTMENT[name as keyof ColorAdjustment],
      );
      const step: EditStep = { kind: 'color', adjustment: Object.fromEntries(values), mask: open?.mask ?? mask };
      const steps = [...closedSteps(target, open), ...(values.length > 0 ? [step] : [])];
      return { target, edits: { steps }, selection: target.selection };
    });
    commit(workbench, 'Adjust colour', outcomes, options);
  });
}
