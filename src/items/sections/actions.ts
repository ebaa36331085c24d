import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { nodeInfo, sceneBounds, visibleNodes } from '../../runtime/node-bounds.ts';
import { newId, type SceneNode } from '../../scene/document.ts';
import { addItems, updateItem, type Patch } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { numberedName, valueIn, type ItemId } from '../../scene/items.ts';
import { nodesUnder } from '../../scene/outline.ts';
import { boundsOfTarget, targetOf } from '../../workbench/parts/target.ts';
import { select, selectedIds } from '../../workbench/selection.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import type { Section } from './kind.ts';

const withUnitNormal = (patch: Patch<'sections'>): Patch<'sections'> =>
  patch.normal ? { ...patch, normal: vec3.normalize(patch.normal) } : patch;

function axisTowardsCamera(workbench: Workbench): Vec3 {
  const { position, target } = workbench.session.getState().camera;
  const arm = vec3.subtract(position, target);
  const axis = arm.map(Math.abs).indexOf(Math.max(...arm.map(Math.abs)));
  const [x, y, z] = arm.map((part, index) => (index === axis ? Math.sign(part) : 0));
  return [x, y, z];
}

const isSplats = (workbench: Workbench, node: SceneNode): boolean => Boolean(nodeInfo(workbench.runtime, node)?.splats);

/** Around the visible objects that a plane cuts. */
export const boundsCutBy = (workbench: Workbench, { sparesSplats }: Pick<Section, 'sparesSplats'>): bounds.Bounds =>
  sceneBounds(
    workbench.runtime,
    visibleNodes(workbench.runtime).filter((node) => !(sparesSplats && isSplats(workbench, node))),
  );

/**
 * By default it halves the selection, or else the scene, and removes the half towards the camera. Added for a selection
 * without splats, it spares those of the scene.
 */
export function addSection(workbench: Workbench, given: Patch<'sections'> = {}): ItemId {
  const selected = nodesUnder(workbench.scene, selectedIds(workbench));
  const { selectedParts } = workbench.session.getState();
  const box = selectedParts
    ? boundsOfTarget(targetOf(workbench, selectedParts))
    : sceneBounds(workbench.runtime, selected.length > 0 ? selected : undefined);
  const section = {
    name: numberedName('Section', workbench.scene.sections),
    enabled: true,
    capped: true,
    sparesSplats:
      (selected.length > 0 &&
        !selected.some((node) => isSplats(workbench, node)) &&
        visibleNodes(workbench.runtime).some((node) => isSplats(workbench, node))) ||
      undefined,
    point: bounds.isEmpty(box) ? workbench.session.getState().camera.target : bounds.center(box),
    normal: axisTowardsCamera(workbench),
    ...withUnitNormal(given),
    id: newId(),
  };
  workbench.history.edit(`Add ${section.name}`, addItems('sections', [section]));
  select(workbench, [section.id]);
  return section.id;
}

export function setSection(workbench: Workbench, id: ItemId, patch: Patch<'sections'>, options?: EditOptions): void {
  const { name } = valueIn(workbench.scene, 'sections', id);
  workbench.history.edit(`Change ${name}`, updateItem('sections', id, withUnitNormal(patch)), options);
}
