/** Cutting splats into objects of their own and joining them again. The objects share their files; nothing is copied. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { withMasks, type EditStep } from '../../geometry/splats/splat-edits.ts';
import { storeEdits } from '../../runtime/splats/stored-edits.ts';
import { LIMITS, newId, type NodeId } from '../../scene/document.ts';
import { addItems, removeItems, updateNode } from '../../scene/edits.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import { select } from '../selection.ts';
import type { Workbench } from '../workbench.ts';
import { commit, withTargets, type Outcome, type TargetOptions } from './targets.ts';

function copySelected(
  workbench: Workbench,
  label: string,
  keepsOriginals: boolean,
  options: TargetOptions,
): Promise<NodeId[]> {
  return withTargets(workbench, options, (targets) => {
    const sources = targets.filter(({ selection }) => selection);
    const copies = sources.map(({ node, edits, selection }) => {
      const { recipe: _, ...alike } = node;
      const own = { steps: edits.steps, separated: masks.complement(selection!) };
      const name = `${node.name.slice(0, LIMITS.nameLength - 5)} ${keepsOriginals ? 'copy' : 'part'}`;
      return {
        ...alike,
        id: newId(),
        name,
        splatEdits: storeEdits(workbench.runtime, own, assetsOfNode(node).slice(1)),
      };
    });
    const outcomes = sources.map((target): Outcome => {
      const edits = keepsOriginals ? undefined : { separated: masks.union(target.selection!, target.edits.separated) };
      return { target, edits, selection: undefined };
    });
    const selections = copies.map(({ id }, index) => [id, sources[index].selection!] as const);
    commit(workbench, label, outcomes, { changes: [addItems('nodes', copies)], selections });
    const ids = copies.map(({ id }) => id);
    if (ids.length > 0) select(workbench, ids);
    return ids;
  });
}

/** Each gives the new objects, one for each that had selected splats. The selection passes to them. */
export const duplicateSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<NodeId[]> =>
  copySelected(workbench, 'Duplicate splats', true, options);
export const separateSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<NodeId[]> =>
  copySelected(workbench, 'Separate splats', false, options);

/** Makes the objects one: the first in the Scene list takes in the others, where they stand and with their edits. */
export function mergeSplats(workbench: Workbench, options: TargetOptions = {}): Promise<NodeId> {
  return withTargets(workbench, options, (targets) => {
    const [host, ...guests] = targets;
    if (guests.length === 0) throw new Error(`${host.node.name}: merging needs a second object with splats.`);
    const mixed = guests.find(({ model }) => model.meshes.placed.length > 0);
    if (mixed) throw new Error(`${mixed.node.name}: it has meshes as well as splats, and merging would lose them.`);
    // The splats that are taken in belong to the first part of the host, and would take its edits in place of their own.
    const edited = targets.find(({ node }) => node.parts);
    if (edited) throw new Error(`${edited.node.name}: its parts have been edited, and merging would undo that.`);

    const count = targets.reduce((sum, target) => sum + target.count, 0);
    let end = 0;
    const parts = targets.map((target) => {
      const first = (end += target.count) - target.count;
      const whole = masks.range(count, first, end);
      const edits = withMasks(target.edits, (mask) => masks.shifted(mask, first, count));
      const matrix = mat4.multiply(mat4.invert(host.worldFromModel), target.worldFromModel);
      const inPlace = target.worldFromModel.every((value, at) => value === host.worldFromModel[at]);
      const steps: EditStep[] = [...edits.steps, ...(inPlace ? [] : [{ kind: 'transform', matrix } as const])];
      const selection = target.selection && masks.shifted(target.selection, first, count);
      return { ...edits, selection, steps: steps.map((step) => ({ ...step, mask: step.mask ?? whole })) };
    });
    const all = (key: 'deleted' | 'hidden' | 'locked' | 'separated' | 'selection'): masks.Mask =>
      parts.reduce((union, part) => masks.union(union, part[key]), masks.empty(count));
    const splatEdits = storeEdits(
      workbench.runtime,
      {
        deleted: all('deleted'),
        hidden: all('hidden'),
        locked: all('locked'),
        separated: all('separated'),
        steps: parts.flatMap(({ steps }) => steps),
      },
      targets.flatMap(({ node }) => assetsOfNode(node)).slice(1),
    );
    commit(
      workbench,
      'Merge splats',
      targets.map((target) => ({ target, selection: target === host ? all('selection') : undefined })),
      { changes: [updateNode(host.node.id, { splatEdits }), removeItems(guests.map(({ node }) => node.id))] },
    );
    select(workbench, [host.node.id]);
    return host.node.id;
  });
}
