import { LIMITS, type NodeId, type Transform } from '../../scene/document.ts';
import { removeWithContents, updateItems, updateNode } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { isMovable, patchFor, transformOf } from '../../scene/item-transforms.ts';
import { describeItems, itemById, kindOfItem, nameOf, type ItemId } from '../../scene/items.ts';
import { nodesUnder, rowsUnder } from '../../scene/outline.ts';
import { DocumentError } from '../../scene/parse.ts';
import type { Workbench } from '../workbench.ts';

const named = (workbench: Workbench, ids: readonly ItemId[]): string => describeItems(workbench.scene, ids);

/** Places an object, a light or a section plane. */
export function transformItem(
  workbench: Workbench,
  id: ItemId,
  patch: Partial<Transform>,
  options?: EditOptions,
): void {
  const item = itemById(workbench.scene, id);
  if (!isMovable(item)) throw new DocumentError(`${nameOf(item)} has no transform of its own.`);
  const before = transformOf(item);
  const { position = before.position, rotation = before.rotation, scale = before.scale } = patch;
  const differs = (a: readonly number[], b: readonly number[]): boolean => String(a) !== String(b);
  const verb = differs(scale, before.scale) ? 'Scale' : differs(rotation, before.rotation) ? 'Rotate' : 'Move';
  workbench.history.edit(
    `${verb} ${nameOf(item)}`,
    updateItems([[id, patchFor(item, { position, rotation, scale })]]),
    options,
  );
}

/** A blank name leaves the old one. */
export function renameItem(workbench: Workbench, id: ItemId, name: string): void {
  const item = itemById(workbench.scene, id);
  if (!('name' in item.value)) throw new DocumentError('Notes and measurements have no names.');
  const tidy = name.trim().slice(0, LIMITS.nameLength) || nameOf(item);
  workbench.history.edit(`Rename ${nameOf(item)}`, updateItems([[id, { name: tidy }]]));
}

/** Of objects, groups and lights. A hidden section plane does not cut. */
export function setVisible(workbench: Workbench, which: ItemId | readonly ItemId[], visible: boolean): void {
  const ids = [which].flat();
  const patches = rowsUnder(workbench.scene, ids).map(
    ({ id, item }) => [id, { [kindOfItem(item).switchKey ?? 'visible']: visible }] as const,
  );
  workbench.history.edit(`${visible ? 'Show' : 'Hide'} ${named(workbench, ids)}`, updateItems(patches));
}

/** Shows these objects, and hides all others. */
export function isolate(workbench: Workbench, ids: readonly ItemId[]): void {
  const kept = new Set(nodesUnder(workbench.scene, ids));
  const patches = workbench.scene.nodes.map((node) => [node.id, { visible: kept.has(node) }] as const);
  workbench.history.edit(`Show only ${named(workbench, ids)}`, updateItems(patches));
}

/** A locked object cannot be moved, changed in shape, deleted, or selected in the viewport. */
export function setLocked(workbench: Workbench, which: ItemId | readonly ItemId[], locked: boolean): void {
  const ids = [which].flat();
  const patches = nodesUnder(workbench.scene, ids).map(({ id }) => [id, { locked: locked || undefined }] as const);
  workbench.history.edit(`${locked ? 'Lock' : 'Unlock'} ${named(workbench, ids)}`, updateItems(patches));
}

export function setWireframe(workbench: Workbench, id: NodeId, wireframe: boolean): void {
  workbench.history.edit(
    `${wireframe ? 'Show' : 'Hide'} the wireframe of ${named(workbench, [id])}`,
    updateNode(id, { wireframe }),
  );
}

/** A group takes its members with it, and an object its notes and measurements. */
export function deleteItems(workbench: Workbench, ids: readonly ItemId[]): void {
  workbench.history.edit(`Delete ${named(workbench, ids)}`, removeWithContents(ids));
}
