import { LIMITS, type NodeId, type Transform } from '../scene/document.ts';
import { nodeById, removeNodes, updateNode } from '../scene/edits.ts';
import { currentScene, edit, type EditOptions } from '../scene/scene-store.ts';

const nameOf = (id: NodeId): string => nodeById(currentScene(), id).name;

export function transformNode(id: NodeId, patch: Partial<Transform>, options?: EditOptions): void {
  const node = nodeById(currentScene(), id);
  const { position = node.position, rotation = node.rotation, scale = node.scale } = patch;
  const differs = (a: readonly number[], b: readonly number[]): boolean => String(a) !== String(b);
  const verb = differs(scale, node.scale) ? 'Scale' : differs(rotation, node.rotation) ? 'Rotate' : 'Move';
  edit(`${verb} ${node.name}`, updateNode(id, { position, rotation, scale }), options);
}

/** A blank name leaves the old one. */
export function renameNode(id: NodeId, name: string): void {
  edit(`Rename ${nameOf(id)}`, updateNode(id, { name: name.trim().slice(0, LIMITS.nameLength) || nameOf(id) }));
}

export function setVisible(id: NodeId, visible: boolean): void {
  edit(`${visible ? 'Show' : 'Hide'} ${nameOf(id)}`, updateNode(id, { visible }));
}

export function setWireframe(id: NodeId, wireframe: boolean): void {
  edit(`${wireframe ? 'Show' : 'Hide'} the wireframe of ${nameOf(id)}`, updateNode(id, { wireframe }));
}

export function deleteNodes(ids: readonly NodeId[]): void {
  edit(`Delete ${ids.length === 1 ? nameOf(ids[0]) : `${ids.length} objects`}`, removeNodes(ids));
}
