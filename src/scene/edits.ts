import {
  LIMITS,
  nodeSchema,
  viewSchema,
  type NodeId,
  type Scene,
  type SceneNode,
  type ViewSettings,
} from './document.ts';
import { checked, DocumentError } from './parse.ts';

/** Gives a valid scene or throws a `DocumentError`. Gives the very same scene if it changes nothing. */
export type Change = (scene: Scene) => Scene;

export type NodePatch = Partial<Omit<SceneNode, 'id'>>;

const sameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function nodeById(scene: Scene, id: NodeId): SceneNode {
  const node = scene.nodes.find((candidate) => candidate.id === id);
  if (!node) throw new DocumentError(`The scene has no object with the id "${id}".`);
  return node;
}

export function addNode(node: SceneNode): Change {
  return (scene) => {
    if (scene.nodes.length >= LIMITS.nodes) throw new DocumentError(`A scene holds at most ${LIMITS.nodes} objects.`);
    if (scene.nodes.some(({ id }) => id === node.id)) throw new DocumentError(`The id "${node.id}" is taken.`);
    return { ...scene, nodes: [...scene.nodes, checked(nodeSchema, node, 'Cannot add the object')] };
  };
}

export function updateNode(id: NodeId, patch: NodePatch): Change {
  return (scene) => {
    const before = nodeById(scene, id);
    const after = checked(nodeSchema, { ...before, ...patch, id }, `Cannot change ${before.name}`);
    if (sameJson(before, after)) return scene;
    return { ...scene, nodes: scene.nodes.map((node) => (node === before ? after : node)) };
  };
}

export function removeNodes(ids: readonly NodeId[]): Change {
  return (scene) => {
    const removed = new Set(ids.map((id) => nodeById(scene, id)));
    return removed.size > 0 ? { ...scene, nodes: scene.nodes.filter((node) => !removed.has(node)) } : scene;
  };
}

export function updateView(patch: Partial<ViewSettings>): Change {
  return (scene) => {
    const view = checked(viewSchema, { ...scene.view, ...patch }, 'Cannot change the view');
    return sameJson(view, scene.view) ? scene : { ...scene, view };
  };
}

/** Several changes as one: all of them happen, or none. */
export function together(...changes: readonly Change[]): Change {
  return (scene) => changes.reduce((current, change) => change(current), scene);
}
