import * as bounds from '../geometry/bounds.ts';
import type { SceneNode } from '../scene/document.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore, type AssetInfo } from '../scene/session-store.ts';
import { worldFromModel } from '../scene/transform.ts';

export const nodeInfo = (node: SceneNode): AssetInfo | undefined => sessionStore.getState().assets[node.asset];

export const modelBounds = (node: SceneNode): bounds.Bounds => nodeInfo(node)?.bounds ?? bounds.EMPTY;

/** In world space, without stray splats. */
export const nodeBounds = (node: SceneNode): bounds.Bounds => bounds.transform(modelBounds(node), worldFromModel(node));

export const visibleNodes = (): SceneNode[] => currentScene().nodes.filter((node) => node.visible);

export const sceneBounds = (nodes: readonly SceneNode[] = visibleNodes()): bounds.Bounds =>
  nodes.map(nodeBounds).reduce(bounds.union, bounds.EMPTY);
