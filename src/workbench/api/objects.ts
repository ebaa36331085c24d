import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { UpAxis } from '../../geometry/models/model.ts';
import { nodeBounds, nodeInfo } from '../../runtime/node-bounds.ts';
import type { AssetInfo } from '../../runtime/state.ts';
import type { NodeId, SceneNode, Transform } from '../../scene/document.ts';
import { deleteItems, renameItem, setVisible, setWireframe, transformItem } from '../editing/edit-node.ts';
import { fitToScene } from '../editing/fit-to-scene.ts';
import { setVariant } from '../editing/materials.ts';
import { setUpAxis } from '../editing/up-axis.ts';
import { select } from '../selection.ts';
import type { Workbench } from '../workbench.ts';

export interface ObjectsApi {
  nodes(this: void): NodeSummary[];
  selection(): NodeId[];
  select(ids: readonly NodeId[]): void;
  transform(id: NodeId, transform: Partial<Transform>): void;
  setUpAxis(id: NodeId, axis: UpAxis): void;
  fitToScene(id: NodeId): void;
  rename(id: NodeId, name: string): void;
  setVisible(id: NodeId, visible: boolean): void;
  setWireframe(id: NodeId, wireframe: boolean): void;
  /** One of the object's `info.variants`, or `undefined` for its file's default materials. */
  setVariant(id: NodeId, variant: string | undefined): void;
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

const summarize = (workbench: Workbench, node: SceneNode): NodeSummary => ({
  ...node,
  bounds: nodeBounds(workbench.runtime, node),
  info: nodeInfo(workbench.runtime, node),
});

export const objectsApi = (workbench: Workbench): ObjectsApi => ({
  nodes: () => structuredClone(workbench.scene.nodes.map((node) => summarize(workbench, node))),
  selection: () => [...workbench.session.getState().selectedNodes],
  select: (ids) => select(workbench, ids),
  transform: (id, transform) => transformItem(workbench, id, transform),
  setUpAxis: (id, axis) => setUpAxis(workbench, id, axis),
  fitToScene: (id) => fitToScene(workbench, id),
  rename: (id, name) => renameItem(workbench, id, name),
  setVisible: (which, visible) => setVisible(workbench, which, visible),
  setWireframe: (id, wireframe) => setWireframe(workbench, id, wireframe),
  setVariant: (id, variant) => setVariant(workbench, id, variant),
  delete: (ids) => deleteItems(workbench, ids),
  undo: workbench.history.undo,
  redo: workbench.history.redo,
});
