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

/**
 * Objects. `select`, `rename`, `setVisible`, `transform` and `delete` also take the ids of groups, lights and other
 * items to which they apply.
 */
export interface ObjectsApi {
  /**
   * Lists the objects, each with its bounds and the figures of its file. Bounds leave out the outermost 2% of splats on
   * each side, and `info.fullBounds` holds them all.
   */
  nodes(this: void): NodeSummary[];
  /** Returns the ids of what is selected. */
  selection(): NodeId[];
  /** Replaces the selection. */
  select(ids: readonly NodeId[]): void;
  /** Sets any of an object's position, rotation and scale. */
  transform(id: NodeId, transform: Partial<Transform>): void;
  /**
   * Points an axis of the object's file up. An object at the origin turns about the origin, and one that was moved
   * keeps standing where it stands.
   */
  setUpAxis(id: NodeId, axis: UpAxis): void;
  /**
   * Scales an object's longest side to the height of the others, or to a quarter of their length if that is more. It
   * then stands the object on their floor on the +X side, and frames the scene.
   */
  fitToScene(id: NodeId): void;
  /** Gives an item another name. */
  rename(id: NodeId, name: string): void;
  /** Shows or hides an item. */
  setVisible(id: NodeId, visible: boolean): void;
  /** Shows or hides the edges of an object's triangles. */
  setWireframe(id: NodeId, wireframe: boolean): void;
  /** Chooses one of the object's `info.variants`, or with `undefined` its file's default materials. */
  setVariant(id: NodeId, variant: string | undefined): void;
  /** Removes items from the scene. */
  delete(ids: readonly NodeId[]): void;
  /** Undoes one step, and returns whether there was one. */
  undo(): boolean;
  /** Redoes one step, and returns whether there was one. */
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
