import { longestSide } from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { arrange, arrangedMatrix, hasRemovedParts, partState, type Arrangement } from '../geometry/models/arrange.ts';
import type { Model } from '../geometry/models/model.ts';
import { partBounds } from '../geometry/models/part-sizes.ts';
import type { AssetId, CameraPose, NodeId, Scene, SceneNode } from './document.ts';
import type { KindName } from './item-kinds.ts';
import { anchorsOf, findIn, kindOfItem, mapKinds, valueIn, type Item } from './items.ts';
import type { Anchor } from './schema/anchor.ts';
import type { SavedView } from './schema/organisation.ts';
import { worldFromModel } from './transform.ts';
import { transformedPose } from './view-pose.ts';

/** A scene, with the models whose trees tell which edits reach a part. A `SceneRuntime` is one. */
export interface AnchoredScene {
  readonly scene: Scene;
  readonly models?: { loaded(asset: AssetId): Model | undefined };
}

const arrangements = new WeakMap<SceneNode, Arrangement>();

/** Returns undefined for an anchor without a part, and while its model is not loaded. */
function arrangementAround({ scene, models }: AnchoredScene, { node: id, part }: Anchor): Arrangement | undefined {
  const node = findIn(scene, 'nodes', id);
  const model = node && models?.loaded(node.asset);
  if (!model?.parts[part ?? -1]) return undefined;
  if (!arrangements.has(node!)) arrangements.set(node!, arrange(model, node!));
  return arrangements.get(node!);
}

function worldFromNode(scene: Scene, id: NodeId | undefined): mat4.Mat4 {
  const node = findIn(scene, 'nodes', id);
  return node ? worldFromModel(node) : mat4.IDENTITY;
}

/** From an anchor's own coordinates. */
export function worldFromHolder(within: AnchoredScene, anchor: Anchor, isExploded = true): mat4.Mat4 {
  const [matrix, found] = [worldFromNode(within.scene, anchor.node), arrangementAround(within, anchor)];
  if (!found) return matrix;
  const arrangement = isExploded ? found : { ...found, explosion: undefined };
  return mat4.multiply(matrix, arrangedMatrix(arrangement, anchor.part, mat4.IDENTITY));
}

/** Pins a point of the world to a part of a node, to the node, or else to the world. */
export function anchorAt(within: AnchoredScene, given: Anchor): Anchor {
  if (given.node === undefined) return { point: given.point };
  const node = valueIn(within.scene, 'nodes', given.node).id;
  const point = mat4.transformPoint(mat4.invert(worldFromHolder(within, given)), given.point);
  const hasParts = (arrangementAround(within, given)?.stateOfPart.length ?? 0) > 1;
  return hasParts || valueIn(within.scene, 'nodes', node).parts ? { node, part: given.part, point } : { node, point };
}

export const anchorInWorld = (within: AnchoredScene, anchor: Anchor): Vec3 =>
  mat4.transformPoint(worldFromHolder(within, anchor), anchor.point);

/** Where it lies while the exploded view is closed, which is what is measured. */
export const assembledAnchor = (within: AnchoredScene, anchor: Anchor): Vec3 =>
  mat4.transformPoint(worldFromHolder(within, anchor, false), anchor.point);

/** How far outside a part's box a point on its surface may lie, as a share of that box. */
const BOX_SLACK = 1e-4;

/** An anchor that names no part is taken to be on any hidden one whose box holds it. */
function liesInRemovedPart(model: Model, { parts = {} }: SceneNode, point: Vec3): boolean {
  return Object.entries(parts).some(([id, { hidden, deleted }]) => {
    if (!(hidden || deleted) || !model.parts[Number(id)]) return false;
    const box = partBounds(model, Number(id));
    const slack = BOX_SLACK * longestSide(box);
    return point.every((value, axis) => value >= box.min[axis] - slack && value <= box.max[axis] + slack);
  });
}

/** Without its model, a part counts as hidden if any of the node's parts is. */
function partIsShown(within: AnchoredScene, anchor: Anchor): boolean {
  const node = findIn(within.scene, 'nodes', anchor.node);
  if (!node?.parts) return true;
  const model = within.models?.loaded(node.asset);
  if (!model) return !hasRemovedParts(node);
  const arrangement = arrangementAround(within, anchor);
  return arrangement ? partState(arrangement, anchor.part).shown : !liesInRemovedPart(model, node, anchor.point);
}

/** A hidden object counts as shown while a result, such as its remesh, stands in for it. */
export function holderIsShown(scene: Scene, node: NodeId | undefined): boolean {
  const standsIn = ({ visible, recipe }: SceneNode): boolean =>
    visible && !!recipe && recipe.source === node && !recipe.parts;
  return (findIn(scene, 'nodes', node)?.visible ?? true) || scene.nodes.some(standsIn);
}

/** What is pinned to a hidden part or object is hidden with it. */
export const anchorIsShown = (within: AnchoredScene, anchor: Anchor): boolean =>
  partIsShown(within, anchor) && holderIsShown(within.scene, anchor.node);

export const poseInWorld = (scene: Scene, { node, camera }: SavedView): CameraPose =>
  node === undefined ? camera : transformedPose(camera, worldFromNode(scene, node));

/** The lists of items that can be pinned, with each anchor put through `change`. */
export const withAnchors = (scene: Scene, change: (anchor: Anchor) => Anchor): Pick<Scene, KindName> =>
  mapKinds(scene, (item) => {
    const changed = anchorsOf(item).map(change);
    const isSame = changed.every((anchor, at) => anchor === anchorsOf(item)[at]);
    return isSame ? item.value : ({ ...item.value, ...kindOfItem(item).anchors!.patch(changed) } as Item['value']);
  });

/** False if it is pinned to anything that is hidden. */
export const anchorsAreShown = (within: AnchoredScene, item: Item): boolean =>
  anchorsOf(item).every((anchor) => anchorIsShown(within, anchor));

/** Whatever follows these nodes stays where it is now, in the world. */
export function unpinnedFrom(within: AnchoredScene, nodes: ReadonlySet<NodeId | undefined>): Scene {
  const { scene } = within;
  return {
    ...scene,
    ...withAnchors(scene, (anchor) => (nodes.has(anchor.node) ? { point: assembledAnchor(within, anchor) } : anchor)),
    savedViews: scene.savedViews.map((view) =>
      nodes.has(view.node) ? { id: view.id, name: view.name, camera: poseInWorld(scene, view) } : view,
    ),
  };
}
