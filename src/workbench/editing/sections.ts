import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { newId, type SceneNode } from '../../scene/document.ts';
import { addItems, updateItem, type Patch } from '../../scene/edits.ts';
import { numberedName, valueIn, type ItemId } from '../../scene/items.ts';
import { nodesUnder } from '../../scene/outline.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';
import type { Section } from '../../scene/schema/annotations.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { nodeInfo, sceneBounds, visibleNodes } from '../node-bounds.ts';
import { chosenIds, select } from './select.ts';

const withUnitNormal = (patch: Patch<'sections'>): Patch<'sections'> =>
  patch.normal ? { ...patch, normal: vec3.normalize(patch.normal) } : patch;

function axisTowardsCamera(): Vec3 {
  const { position, target } = sessionStore.getState().camera;
  const arm = vec3.subtract(position, target);
  const axis = arm.map(Math.abs).indexOf(Math.max(...arm.map(Math.abs)));
  const [x, y, z] = arm.map((part, index) => (index === axis ? Math.sign(part) : 0));
  return [x, y, z];
}

const isSplats = (node: SceneNode): boolean => Boolean(nodeInfo(node)?.splats);

/** Around the visible objects that a plane cuts. */
export const boundsCutBy = ({ sparesSplats }: Pick<Section, 'sparesSplats'>): bounds.Bounds =>
  sceneBounds(visibleNodes().filter((node) => !(sparesSplats && isSplats(node))));

/**
 * By default it halves the selection, or else the scene, and removes the half towards the camera. Added for a selection
 * without splats, it spares those of the scene.
 */
export function addSection(given: Patch<'sections'> = {}): ItemId {
  const selected = nodesUnder(currentScene(), chosenIds());
  const box = sceneBounds(selected.length > 0 ? selected : undefined);
  const section = {
    name: numberedName('Section', currentScene().sections),
    enabled: true,
    capped: true,
    sparesSplats: (selected.length > 0 && !selected.some(isSplats) && visibleNodes().some(isSplats)) || undefined,
    point: bounds.isEmpty(box) ? sessionStore.getState().camera.target : bounds.center(box),
    normal: axisTowardsCamera(),
    ...withUnitNormal(given),
    id: newId(),
  };
  edit(`Add ${section.name}`, addItems('sections', [section]));
  select([section.id]);
  return section.id;
}

export function setSection(id: ItemId, patch: Patch<'sections'>, options?: EditOptions): void {
  const { name } = valueIn(currentScene(), 'sections', id);
  edit(`Change ${name}`, updateItem('sections', id, withUnitNormal(patch)), options);
}
