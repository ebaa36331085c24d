import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { UpAxis } from '../../geometry/models/model.ts';
import type { NodeId, SceneNode, Transform } from '../../scene/document.ts';
import { currentScene, redo, undo } from '../../scene/scene-store.ts';
import { sessionStore, type AssetInfo } from '../../scene/session-store.ts';
import { deleteNodes, renameNode, setVisible, setWireframe, transformNode } from '../editing/edit-node.ts';
import { fitToScene } from '../editing/fit-to-scene.ts';
import { nodeBounds, nodeInfo } from '../node-bounds.ts';
import { select } from '../editing/select.ts';
import { setUpAxis } from '../editing/up-axis.ts';

export interface ObjectsApi {
  nodes(): NodeSummary[];
  selection(): NodeId[];
  select(ids: readonly NodeId[]): void;
  transform(id: NodeId, transform: Partial<Transform>): void;
  setUpAxis(id: NodeId, axis: UpAxis): void;
  fitToScene(id: NodeId): void;
  rename(id: NodeId, name: string): void;
  setVisible(id: NodeId, visible: boolean): void;
  setWireframe(id: NodeId, wireframe: boolean): void;
  delete(ids: readonly NodeId[]): void;
  /** Returns whether there was a step to undo. */
  undo(): boolean;
  redo(): boolean;
}

export interface NodeSummary extends SceneNode {
  /** In world space. */
  readonly bounds: Bounds;
  readonly info: AssetInfo | undefined;
}

const summarize = (node: SceneNode): NodeSummary => ({ ...node, bounds: nodeBounds(node), info: nodeInfo(node) });

export const objectsApi: ObjectsApi = {
  nodes: () => structuredClone(currentScene().nodes.map(summarize)),
  selection: () => [...sessionStore.getState().selection],
  select,
  transform: (id, transform) => transformNode(id, transform),
  setUpAxis,
  fitToScene,
  rename: renameNode,
  setVisible,
  setWireframe,
  delete: deleteNodes,
  undo,
  redo,
};
