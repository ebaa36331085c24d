import * as bounds from '../geometry/maths/bounds.ts';
import { momentOf } from '../scene/clips.ts';
import type { SceneNode } from '../scene/document.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore, type AssetInfo } from '../scene/session-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { engineStore } from './engine.ts';
import { editedInfoOf } from './splats/residency.ts';

/** That of its asset, with the count and the box that its splat edits leave. */
export function nodeInfo(node: SceneNode): AssetInfo | undefined {
  const info = sessionStore.getState().assets[node.asset];
  return info && node.splatEdits ? { ...info, ...editedInfoOf(node) } : info;
}

/** For a missing model whose document does not tell its size. */
const PLACEHOLDER: bounds.Bounds = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] };

/** Away from the rest pose, it holds the whole of the node's clip, so that nothing fitted to it shakes as that plays. */
export function modelBounds(node: SceneNode): bounds.Bounds {
  const { missing } = sessionStore.getState();
  if (Object.hasOwn(missing, node.asset)) return missing[node.asset].bounds ?? PLACEHOLDER;
  const moment = momentOf(node, sessionStore.getState(), 0);
  const swept = moment && engineStore.getState().engine?.models.get(node.asset)?.animator?.sweptBounds(moment.clip);
  return swept ?? nodeInfo(node)?.bounds ?? bounds.EMPTY;
}

/** In world space, without stray splats. */
export const nodeBounds = (node: SceneNode): bounds.Bounds => bounds.transform(modelBounds(node), worldFromModel(node));

/** In world space, with every splat that is present. It gives the size to report, where `nodeBounds` gives what to frame. */
export const fullNodeBounds = (node: SceneNode): bounds.Bounds =>
  bounds.transform(nodeInfo(node)?.fullBounds ?? modelBounds(node), worldFromModel(node));

export const visibleNodes = (): SceneNode[] => currentScene().nodes.filter((node) => node.visible);

export const sceneBounds = (nodes: readonly SceneNode[] = visibleNodes()): bounds.Bounds =>
  nodes.map(nodeBounds).reduce(bounds.union, bounds.EMPTY);
