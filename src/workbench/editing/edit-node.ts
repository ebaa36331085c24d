import { LIMITS, type NodeId, type Transform } from '../../scene/document.ts';
import { removeWithContents, updateItems, updateNode } from '../../scene/edits.ts';
import { isMovable, patchFor, transformOf } from '../../scene/item-transforms.ts';
import { describeItems, itemById, nameOf, type ItemId } from '../../scene/items.ts';
import { nodesUnder, rowsUnder } from '../../scene/outline.ts';
import { DocumentError } from '../../scene/parse.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';

const named = (ids: readonly ItemId[]): string => describeItems(currentScene(), ids);

/** Places an object, a light or a section plane. */
export function transformNode(id: ItemId, patch: Partial<Transform>, options?: EditOptions): void {
  const item = itemById(currentScene(), id);
  if (!isMovable(item)) throw new DocumentError(`${nameOf(item)} has no transform of its own.`);
  const before = transformOf(item);
  const { position = before.position, rotation = before.rotation, scale = before.scale } = patch;
  const differs = (a: readonly number[], b: readonly number[]): boolean => String(a) !== String(b);
  const verb = differs(scale, before.scale) ? 'Scale' : differs(rotation, before.rotation) ? 'Rotate' : 'Move';
  edit(`${verb} ${nameOf(item)}`, updateItems([[id, patchFor(item, { position, rotation, scale })]]), options);
}

/** A blank name leaves the old one. */
export function renameNode(id: ItemId, name: string): void {
  const item = itemById(currentScene(), id);
  if (!('name' in item.value)) throw new DocumentError('Notes and measurements have no names.');
  const tidy = name.trim().slice(0, LIMITS.nameLength) || nameOf(item);
  edit(`Rename ${nameOf(item)}`, updateItems([[id, { name: tidy }]]));
}

/** Of objects, groups and lights. A hidden section plane does not cut. */
export function setVisible(which: ItemId | readonly ItemId[], visible: boolean): void {
  const ids = [which].flat();
  const patches = rowsUnder(currentScene(), ids).map(
    ({ id, item }) => [id, item.list === 'sections' ? { enabled: visible } : { visible }] as const,
  );
  edit(`${visible ? 'Show' : 'Hide'} ${named(ids)}`, updateItems(patches));
}

/** Shows these objects, and hides all others. */
export function isolate(ids: readonly ItemId[]): void {
  const kept = new Set(nodesUnder(currentScene(), ids));
  const patches = currentScene().nodes.map((node) => [node.id, { visible: kept.has(node) }] as const);
  edit(`Show only ${named(ids)}`, updateItems(patches));
}

/** A locked object cannot be moved, changed in shape, deleted, or selected in the viewport. */
export function setLocked(which: ItemId | readonly ItemId[], locked: boolean): void {
  const ids = [which].flat();
  const patches = nodesUnder(currentScene(), ids).map(({ id }) => [id, { locked: locked || undefined }] as const);
  edit(`${locked ? 'Lock' : 'Unlock'} ${named(ids)}`, updateItems(patches));
}

export function setWireframe(id: NodeId, wireframe: boolean): void {
  edit(`${wireframe ? 'Show' : 'Hide'} the wireframe of ${named([id])}`, updateNode(id, { wireframe }));
}

/** A group takes its members with it, and an object its notes and measurements. */
export function deleteNodes(ids: readonly ItemId[]): void {
  edit(`Delete ${named(ids)}`, removeWithContents(ids));
}
