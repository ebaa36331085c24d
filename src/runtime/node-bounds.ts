import * as bounds from '../geometry/maths/bounds.ts';
import type { SceneNode } from '../scene/document.ts';
import { worldFromModel } from '../scene/transform.ts';
import { momentOf } from './clips.ts';
import { assembledNode, partsOf } from './node-parts.ts';
import type { SceneRuntime } from './scene-runtime.ts';
import type { AssetInfo } from './state.ts';

/** That of its asset, with the count and the box that its edits of splats or parts leave. */
export function nodeInfo(runtime: SceneRuntime, node: SceneNode): AssetInfo | undefined {
  const { assets, editedInfo } = runtime.session.getState();
  const info = assets[node.asset];
  if (info && !node.splatEdits && (node.parts || node.explode)) return { ...info, ...partsOf(runtime, node)?.shown };
  if (!info || !node.splatEdits) return info;
  return { ...info, ...(runtime.liveEngine?.residency.edits.earlierInfo(node) ?? editedInfo[node.id]) };
}

/** For a missing model whose document does not tell its size. */
const PLACEHOLDER: bounds.Bounds = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] };

/** Away from the rest pose, it holds the whole of the node's clip, so that nothing fitted to it shakes as that plays. */
export function modelBounds(runtime: SceneRuntime, node: SceneNode): bounds.Bounds {
  const { missing } = runtime.session.getState();
  if (Object.hasOwn(missing, node.asset)) return missing[node.asset].bounds ?? PLACEHOLDER;
  const moment = momentOf(node, runtime.session.getState(), 0);
  const swept = moment && runtime.liveEngine?.residency.assetModel(node.asset)?.animator?.sweptBounds(moment.clip);
  const atRest = nodeInfo(runtime, node)?.bounds ?? bounds.EMPTY;
  if (!swept) return atRest;
  return node.parts || node.explode ? bounds.union(swept, atRest) : swept;
}

/** In world space, without stray splats. */
export const nodeBounds = (runtime: SceneRuntime, node: SceneNode): bounds.Bounds =>
  bounds.transform(modelBounds(runtime, node), worldFromModel(node));

/**
 * In world space, assembled, and with every splat that is present. It gives the size to report, where `nodeBounds` gives
 * what to frame.
 */
export function fullNodeBounds(runtime: SceneRuntime, given: SceneNode): bounds.Bounds {
  const node = assembledNode(given);
  return bounds.transform(nodeInfo(runtime, node)?.fullBounds ?? modelBounds(runtime, node), worldFromModel(node));
}

export const visibleNodes = (runtime: SceneRuntime): SceneNode[] => runtime.scene.nodes.filter((node) => node.visible);

/** The box of each visible node, which a camera's near and far planes are fitted to. */
export const visibleBounds = (runtime: SceneRuntime): bounds.Bounds[] =>
  visibleNodes(runtime).map((node) => nodeBounds(runtime, node));

export const sceneBounds = (
  runtime: SceneRuntime,
  nodes: readonly SceneNode[] = visibleNodes(runtime),
): bounds.Bounds => nodes.map((node) => nodeBounds(runtime, node)).reduce(bounds.union, bounds.EMPTY);
