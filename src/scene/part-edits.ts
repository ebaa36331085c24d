import type { PartEdit } from '../geometry/models/arrange.ts';
import type { PartId } from '../geometry/models/parts.ts';
import { onceForEach } from '../geometry/work/once-for-each.ts';
import type { NodeId } from './document.ts';
import { nodeById, refuseIfLocked, sameJson, type Change } from './edits.ts';
import { checked, DocumentError } from './parse.ts';
import { partEditSchema } from './schema/part-edits.ts';
import { LIMITS } from './schema/values.ts';

/** What a lock leaves free, as it does for a whole object. */
const FREE_UNDER_LOCK = new Set(['hidden', 'material']);

/**
 * Changes the edits of some of a node's parts. A key whose value is `undefined` is removed. Only the patches are checked,
 * since an assembly may have tens of thousands of edits.
 */
export function updateParts(id: NodeId, patches: Iterable<readonly [PartId, PartEdit]>): Change {
  return (scene) => {
    const node = nodeById(scene, id);
    const parts: Record<PartId, PartEdit> = { ...node.parts };
    const checkedPatch = onceForEach((patch: PartEdit) => checked(partEditSchema, patch, `Cannot change ${node.name}`));
    let hasChanged = false;
    for (const [part, given] of patches) {
      const [patch, before] = [checkedPatch(given), parts[part] ?? {}];
      const differing = (Object.keys(given) as (keyof PartEdit)[]).filter((key) => !sameJson(before[key], patch[key]));
      if (differing.length === 0) continue;
      if (!differing.every((key) => FREE_UNDER_LOCK.has(key))) refuseIfLocked({ list: 'nodes', value: node });
      const entries = Object.entries({ ...before, ...patch }).filter(([, value]) => value !== undefined);
      if (entries.length > 0) parts[part] = Object.fromEntries(entries);
      else delete parts[part];
      hasChanged = true;
    }
    if (!hasChanged) return scene;
    const count = Object.keys(parts).length;
    if (count > LIMITS.editedParts)
      throw new DocumentError(`${node.name}: at most ${LIMITS.editedParts} parts can be edited.`);
    const { parts: _, ...bare } = node;
    return {
      ...scene,
      nodes: scene.nodes.map((each) => (each !== node ? each : count > 0 ? { ...bare, parts } : bare)),
    };
  };
}
